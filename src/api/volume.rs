//! What matters for placement in claims, volumes and storage classes.

use k8s_openapi::{
    api::{
        core::v1::{
            PersistentVolume, PersistentVolumeClaim, PersistentVolumeClaimSpec, PersistentVolumeClaimStatus,
            PersistentVolumeSpec, PersistentVolumeStatus, TopologySelectorTerm,
        },
        storage::v1::StorageClass,
    },
    apimachinery::pkg::api::resource,
};

use crate::{
    api::{
        object::Object,
        selector::{host_terms, label_selector},
    },
    model::{
        constraints::HostTerm,
        names::{ClaimName, HostName, Namespace},
        quantity::Quantity,
        selector::{Labels, Selector, Test},
        task::Uid,
    },
};

/// Tells a provisioner where to make a claim's volume. It removes the annotation if it cannot.
pub const SELECTED_NODE: &str = "volume.kubernetes.io/selected-node";
/// Kubernetes still lets this override `storageClassName`.
const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
const NO_PROVISIONER: &str = "kubernetes.io/no-provisioner";
/// Labels by which volumes without a node affinity say where they are.
const PLACE_LABELS: [&str; 2] = ["topology.kubernetes.io/zone", "topology.kubernetes.io/region"];

pub type ClaimKey = (Namespace, ClaimName);

/// The hosts that match one of the terms, or all hosts.
pub type Reach = Option<Vec<HostTerm>>;

/// What a claim asks for, or a volume offers.
pub struct Storage {
    /// Empty for none.
    pub class: String,
    pub size: Quantity,
    pub access_modes: Vec<String>,
    block: bool,
    attributes_class: String,
}

impl Storage {
    /// Whatever their classes.
    fn covers(&self, asked: &Self) -> bool {
        self.size >= asked.size
            && self.block == asked.block
            && asked.access_modes.iter().all(|mode| self.access_modes.contains(mode))
    }
}

pub struct Claim {
    pub uid: Uid,
    pub version: u64,
    pub deleted: bool,
    pub owning_pod: Option<Uid>,
    pub storage: Storage,
    selector: Selector,
    pub volume: Option<String>,
    pub bound: bool,
    pub selected_node: Option<HostName>,
}

impl Claim {
    pub fn new(claim: &Object<PersistentVolumeClaim>) -> Self {
        let spec: PersistentVolumeClaimSpec = claim.spec().unwrap_or_default();
        let status: PersistentVolumeClaimStatus = claim.status().unwrap_or_default();
        let requests = spec.resources.and_then(|resources| resources.requests).unwrap_or_default();
        Self {
            uid: claim.uid(),
            version: claim.version(),
            deleted: claim.metadata.deletion_timestamp.is_some(),
            owning_pod: claim.owner("Pod"),
            storage: Storage {
                class: class(claim, spec.storage_class_name),
                size: size(requests.get("storage")),
                access_modes: spec.access_modes.unwrap_or_default(),
                block: spec.volume_mode.as_deref() == Some("Block"),
                attributes_class: spec.volume_attributes_class_name.unwrap_or_default(),
            },
            // The API server has checked it.
            selector: spec.selector.and_then(|selector| label_selector(&selector).ok()).unwrap_or_default(),
            volume: spec.volume_name.filter(|name| !name.is_empty()),
            bound: status.phase.as_deref() == Some("Bound"),
            selected_node: claim.annotation(SELECTED_NODE).map(HostName::from),
        }
    }
}

pub struct Volume {
    pub version: u64,
    pub storage: Storage,
    labels: Labels,
    pub reach: Reach,
    /// Whether any claim may take it.
    pub available: bool,
    /// The claim in its `claimRef`, with the uid if that is given.
    pub claim: Option<(ClaimKey, Option<Uid>)>,
}

impl Volume {
    pub fn new(volume: &Object<PersistentVolume>) -> Self {
        let spec: PersistentVolumeSpec = volume.spec().unwrap_or_default();
        let status: PersistentVolumeStatus = volume.status().unwrap_or_default();
        let by_affinity =
            spec.node_affinity.and_then(|affinity| affinity.required).map(|required| host_terms(&required));
        let place =
            |key: &str| Some((key.to_owned(), Test::In(volume.label(key)?.split("__").map(Into::into).collect())));
        let labels = Selector(PLACE_LABELS.into_iter().filter_map(place).collect());
        let by_labels = (!labels.0.is_empty()).then(|| vec![HostTerm { labels, ..HostTerm::default() }]);
        let in_service = volume.metadata.deletion_timestamp.is_none();
        Self {
            version: volume.version(),
            storage: Storage {
                class: class(volume, spec.storage_class_name),
                size: size(spec.capacity.unwrap_or_default().get("storage")),
                access_modes: spec.access_modes.unwrap_or_default(),
                block: spec.volume_mode.as_deref() == Some("Block"),
                attributes_class: spec.volume_attributes_class_name.unwrap_or_default(),
            },
            labels: volume.metadata.labels.clone().unwrap_or_default(),
            reach: by_affinity.or(by_labels),
            available: in_service && spec.claim_ref.is_none() && status.phase.as_deref() == Some("Available"),
            claim: spec.claim_ref.filter(|_| in_service).and_then(|claim| {
                let key = (claim.namespace?.as_str().into(), claim.name?.as_str().into());
                Some((key, claim.uid.map(|uid| Uid(uid.parse().unwrap_or_default()))))
            }),
        }
    }

    /// Whether a claim of its class would be content with it.
    pub fn suits(&self, claim: &Claim) -> bool {
        self.storage.covers(&claim.storage)
            && self.storage.attributes_class == claim.storage.attributes_class
            && claim.selector.matches(&self.labels)
    }

    /// Whether Kubernetes will bind it to this claim, given that its `claimRef` has the claim's name.
    pub fn awaits(&self, claim: &Claim) -> bool {
        self.storage.covers(&claim.storage)
            && self.claim.as_ref().is_some_and(|(_, uid)| uid.is_none_or(|uid| uid == claim.uid))
    }
}

pub struct Class {
    pub binds_on_first_use: bool,
    pub provisioner: Option<String>,
    /// Where it can make volumes.
    pub reach: Reach,
}

impl Class {
    pub fn new(class: &Object<StorageClass>) -> Self {
        let class = class.storage_class();
        let terms = class.allowed_topologies.filter(|terms| !terms.is_empty());
        Self {
            binds_on_first_use: class.volume_binding_mode.as_deref() == Some("WaitForFirstConsumer"),
            provisioner: Some(class.provisioner).filter(|name| name != NO_PROVISIONER),
            reach: terms.map(|terms| terms.into_iter().filter_map(topology_term).collect()),
        }
    }
}

/// `None` for an empty term, which matches no node.
fn topology_term(term: TopologySelectorTerm) -> Option<HostTerm> {
    let tests = term.match_label_expressions?.into_iter().map(|label| (label.key, Test::In(label.values)));
    let labels = Selector(tests.collect());
    (!labels.0.is_empty()).then_some(HostTerm { labels, ..HostTerm::default() })
}

fn class<K>(object: &Object<K>, in_spec: Option<String>) -> String {
    object.annotation(CLASS_ANNOTATION).map(String::from).or(in_spec).unwrap_or_default()
}

fn size(stated: Option<&resource::Quantity>) -> Quantity {
    stated.and_then(|size| size.0.parse().ok()).unwrap_or_default()
}
