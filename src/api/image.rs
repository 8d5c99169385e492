//! Image names, spelt as nodes report them.

use crate::model::names::ImageName;

pub fn image_name(stated: &str) -> ImageName {
    let (name, digest) = stated.split_once('@').map_or((stated, None), |(name, digest)| (name, Some(digest)));
    let (repository, tag) = name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((name, "latest"));
    let repository = match repository.split_once('/') {
        None => format!("docker.io/library/{repository}"),
        Some(("docker.io", path)) if !path.contains('/') => format!("docker.io/library/{path}"),
        Some((registry, _)) if registry == "localhost" || registry.contains(['.', ':']) => repository.into(),
        Some(_) => format!("docker.io/{repository}"),
    };
    digest.map_or_else(|| format!("{repository}:{tag}"), |digest| format!("{repository}@{digest}")).as_str().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_names_are_spelt_out() {
        let cases = [
            ("busybox", "docker.io/library/busybox:latest"),
            ("docker.io/busybox:1", "docker.io/library/busybox:1"),
            ("apache/spark:4", "docker.io/apache/spark:4"),
            ("localhost/tool", "localhost/tool:latest"),
            ("registry:5000/tool", "registry:5000/tool:latest"),
            ("example.com/a/b:2@sha256:ab", "example.com/a/b@sha256:ab"),
        ];
        for (stated, spelt_out) in cases {
            assert_eq!(image_name(stated).as_str(), spelt_out);
        }
    }
}
