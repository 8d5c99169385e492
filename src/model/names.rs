//! Names of things, each with a type of its own. Cloning one copies a pointer.

use std::{borrow::Borrow, fmt, sync::Arc};

use serde::{Deserialize, Serialize};

const MOST_SHOWN: usize = 8;

macro_rules! name {
    ($(#[$doc:meta] $name:ident),* $(,)?) => {$(
        #[$doc]
        #[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(Arc<str>);

        impl $name {
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl From<&str> for $name {
            fn from(name: &str) -> Self {
                Self(name.into())
            }
        }

        impl Borrow<str> for $name {
            fn borrow(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    )*};
}

name! {
    /// A node's name.
    HostName,
    /// A host group's name.
    GroupName,
    /// A queue's name.
    QueueName,
    /// A namespace's name.
    Namespace,
    /// A persistent volume claim's name.
    ClaimName,
    /// A user, a group of users, or the namespace of work that names no user.
    UserName,
    /// What work is accounted to, across users.
    ProjectName,
    /// An application profile's name.
    ApplicationName,
    /// The name of a limit in the Policy.
    LimitName,
    /// A container image, with its registry and tag spelt out.
    ImageName,
}

/// The first few of a list.
pub fn abridged(mut items: Vec<String>) -> String {
    if items.len() > MOST_SHOWN {
        let more = items.split_off(MOST_SHOWN).len();
        items.push(format!("and {more} more"));
    }
    items.join(", ")
}
