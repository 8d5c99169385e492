//! The page's files, which ship in the binary.

use axum::{Router, http::header::CONTENT_TYPE, routing::get};

/// A file's name, and its text.
pub type Asset = (&'static str, &'static str);

macro_rules! embed {
    ($folder:literal: $($name:literal),+) => {
        &[$(($name, include_str!(concat!("../../../console/", $folder, $name)))),+]
    };
}

/// The modules that show results. They import only each other, so a saved comparison needs no more.
pub const VIEW: &[Asset] = embed!("view/":
    "axes.js", "breakdown.js", "caveats.js", "changes.js", "chart.js", "comparison.js", "diff.js", "dom.js",
    "format.js", "graphs.js", "layout.js", "metrics.js", "reasons.js", "results.js", "saved.js", "subjects.js",
    "table.js"
);
const APP: &[Asset] = embed!("app/":
    "api.js", "compare-page.js", "create-page.js", "draft.js", "edit-page.js", "editor.js", "experiment-page.js",
    "form.js", "list-page.js", "main.js", "navigation.js", "progress.js", "source.js", "status.js",
    "version-page.js"
);
pub const RESULT_STYLES: &[Asset] = embed!("style/": "base.css", "results.css");

pub fn routes() -> Router {
    let folders: [(&str, &str, &[Asset]); 7] = [
        ("", "text/html", &[("", include_str!("../../../console/index.html"))]),
        ("", "image/svg+xml", embed!("": "icon.svg")),
        ("", "application/yaml", embed!("": "starter.yaml")),
        ("app/", "text/javascript", APP),
        ("view/", "text/javascript", VIEW),
        ("style/", "text/css", RESULT_STYLES),
        ("style/", "text/css", embed!("style/": "forms.css")),
    ];
    let mut routes = Router::new();
    for (folder, kind, assets) in folders {
        for (name, text) in assets {
            let headers = [(CONTENT_TYPE, format!("{kind}; charset=utf-8"))];
            routes = routes.route(&format!("/{folder}{name}"), get((headers, *text)));
        }
    }
    routes
}
