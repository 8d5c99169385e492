//! Plain types that every other module shares. Nothing here does I/O or knows Kubernetes.

pub mod load;
