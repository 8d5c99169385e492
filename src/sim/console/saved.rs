//! A comparison as one HTML file, which holds its data and the console's own code for showing them.

use std::collections::BTreeMap;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{assets, views::Comparison};

pub fn html(comparison: &Comparison) -> serde_json::Result<String> {
    // In JSON a `<` can only be within a string, and escaped it cannot end the element.
    let data = serde_json::to_string(comparison)?.replace('<', "\\u003c");
    let style = String::from_iter(assets::RESULT_STYLES.iter().map(|(_, text)| *text));
    // A data URL has no folder for `./` to stand for, so modules find each other through an import map.
    let url =
        |text: &str| format!("data:text/javascript;base64,{}", STANDARD.encode(text.replace(" from \"./", " from \"")));
    let modules = BTreeMap::from_iter(assets::VIEW.iter().map(|(name, text)| (*name, url(text))));
    let imports = json!({"imports": modules}).to_string();
    let start = r#"import "saved.js";"#;
    let [style_hash, imports_hash, start_hash] =
        [&*style, &imports, start].map(|text| format!("'sha256-{}'", STANDARD.encode(Sha256::digest(text))));
    let policy = format!("default-src 'none'; style-src {style_hash}; script-src data: {imports_hash} {start_hash}");
    Ok(format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy" content="{policy}">
<title>Comparison · Sluice simulator</title>
<style>{style}</style>
<script type="application/json" id="comparison">{data}</script>
<script type="importmap">{imports}</script>
<script type="module">{start}</script>
<body><noscript>This comparison is drawn by JavaScript, which is in the file. It needs no network.</noscript></body>
</html>
"#
    ))
}
