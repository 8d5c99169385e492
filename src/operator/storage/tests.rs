use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::*;
use crate::{
    api::{
        node,
        pod::{Needs, PodSpec},
        volume::SELECTED_NODE,
    },
    model::{
        host::Host,
        reason::Reason,
        task::{Identity, Uid},
        wait::Wait,
    },
};

const HOSTS: [&str; 3] = ["a", "b", "c"];
const POD: Uid = Uid(uuid::Uuid::from_u128(7));
const CLAIM_UID: &str = "00000000-0000-0000-0000-000000000001";
const OTHER_UID: &str = "00000000-0000-0000-0000-000000000002";

/// Volumes as the watches feed them, with the classes `local` (static), `made` (dynamic) and `eager`.
struct Site {
    volumes: Volumes,
    now: Time,
    version: u64,
}

impl Site {
    fn new() -> Self {
        let mut site = Self { volumes: Volumes::default(), now: Time(0), version: 0 };
        site.class("local", json!({"provisioner": "kubernetes.io/no-provisioner"}));
        site.class("made", json!({}));
        site.class("eager", json!({"volumeBindingMode": "Immediate"}));
        site
    }

    fn object<K>(&mut self, name: &str, mut object: Value, changes: Value) -> Object<K> {
        self.version += 1;
        let version = self.version.to_string();
        object["metadata"] = json!({"namespace": "ns", "name": name, "uid": CLAIM_UID, "resourceVersion": version});
        merge(&mut object, changes);
        parse(object)
    }

    fn class(&mut self, name: &str, changes: Value) -> Vec<String> {
        let class = json!({"provisioner": "example.com/disks", "volumeBindingMode": "WaitForFirstConsumer"});
        let class = self.object(name, class, changes);
        names(self.volumes.set_class(&class))
    }

    fn claim(&mut self, name: &str, class: &str, changes: Value) -> Vec<String> {
        let resources = json!({"requests": {"storage": "2Gi"}});
        let spec = json!({"storageClassName": class, "accessModes": ["ReadWriteOnce"], "resources": resources});
        let claim = self.object(name, json!({"spec": spec}), changes);
        names(self.volumes.set_claim(&claim, self.now))
    }

    fn volume(&mut self, name: &str, host: &str, changes: Value) -> Vec<String> {
        let term = json!({"matchExpressions": [{"key": "host", "operator": "In", "values": [host]}]});
        let spec = json!({
            "storageClassName": "local",
            "accessModes": ["ReadWriteOnce"],
            "capacity": {"storage": "2Gi"},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [term]}},
        });
        let volume = self.object(name, json!({"spec": spec, "status": {"phase": "Available"}}), changes);
        names(self.volumes.set_volume(&volume))
    }

    fn resolve(&self, claims: &[&str]) -> Result<Resolved, Wait> {
        self.volumes.resolve(&"ns".into(), &using(claims), None, self.now)
    }

    /// Where a pod with these claims may go, or why it waits.
    fn outlook(&self, claims: &[&str]) -> String {
        match self.resolve(claims) {
            Ok(Resolved { shape, unbound }) => {
                let admitted = |name: &&str| shape.constraints.required.iter().all(|rule| rule.admits(&host(name)));
                let hosts: Vec<_> = HOSTS.into_iter().filter(admitted).collect();
                format!("{} on {}", if unbound { "book" } else { "start" }, hosts.join(" "))
            }
            Err(wait) => {
                assert_eq!(wait.reason(), Reason::VolumeNotReady);
                wait.to_string()
            }
        }
    }

    fn book(&mut self, claims: &[&str], on: &str) -> Vec<String> {
        names(self.volumes.choose(&"ns".into(), &using(claims), &host(on), self.now))
    }

    /// The volume or node that is to be written for a claim.
    fn choice(&self, claim: &str) -> Option<String> {
        Some(match self.volumes.patch(&key(claim))? {
            Patch::Volume { name, .. } => name,
            Patch::Claim { body } => body["metadata"]["annotations"][SELECTED_NODE].as_str()?.into(),
        })
    }
}

fn merge(target: &mut Value, changes: Value) {
    match changes {
        Value::Object(fields) => fields.into_iter().for_each(|(key, value)| merge(&mut target[key], value)),
        value => *target = value,
    }
}

fn parse<T: DeserializeOwned>(value: Value) -> T {
    serde_json::from_str(&value.to_string()).unwrap()
}

fn names(claims: Vec<ClaimKey>) -> Vec<String> {
    claims.iter().map(|(_, name)| name.to_string()).collect::<BTreeSet<_>>().into_iter().collect()
}

fn key(claim: &str) -> ClaimKey {
    ("ns".into(), claim.into())
}

fn host(name: &str) -> Host {
    let labels = json!({"host": name, "topology.kubernetes.io/zone": format!("zone-{name}")});
    node::facts(&parse(json!({"metadata": {"name": name, "labels": labels}}))).unwrap().host
}

fn mounting(volumes: Value) -> Needs {
    let identity = Identity { namespace: "ns".into(), labels: Default::default() };
    parse::<PodSpec>(json!({"containers": [], "volumes": volumes})).needs(Arc::new(identity), Some("pod"))
}

fn using(claims: &[&str]) -> Needs {
    mounting(claims.iter().map(|name| json!({"name": name, "persistentVolumeClaim": {"claimName": name}})).collect())
}

fn reserved_for(claim: &str, uid: Option<&str>) -> Value {
    json!({"spec": {"claimRef": {"namespace": "ns", "name": claim, "uid": uid}}})
}

fn bound_to(volume: &str) -> Value {
    json!({"spec": {"volumeName": volume}, "status": {"phase": "Bound"}})
}

fn selected(node: &str) -> Value {
    json!({"metadata": {"annotations": {SELECTED_NODE: node}}})
}

fn sized(size: &str) -> Value {
    json!({"spec": {"capacity": {"storage": size}}})
}

#[test]
fn a_claim_that_no_placement_would_bind_says_why() {
    let deleted = json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}});
    let naming = |volume| json!({"spec": {"volumeName": volume}});
    let cases = [
        ("", json!({}), "is not bound to a volume, and has no storage class"),
        ("typo", json!({}), "is not bound to a volume, and its storage class, typo, does not exist"),
        ("eager", json!({}), "is not bound to a volume yet, though its storage class, eager, binds at once"),
        (
            "local",
            json!({}),
            "(2Gi, ReadWriteOnce) matches no available volume of storage class local, which has no provisioner",
        ),
        ("made", deleted, "is being deleted"),
        ("made", naming("small"), "is not bound to its volume, small, yet"),
        ("made", naming("gone"), "names volume gone, which does not exist"),
    ];
    for (class, changes, problem) in cases {
        let mut site = Site::new();
        assert_eq!(site.outlook(&["data"]), "claim data does not exist");
        site.volume("small", "a", sized("1Gi"));
        site.claim("data", class, changes);
        assert_eq!(site.outlook(&["data"]), format!("claim data {problem}"));
    }
}

#[test]
fn a_claim_for_one_pod_alone_is_named_as_unsupported() {
    let mut site = Site::new();
    site.claim("data", "made", json!({"spec": {"accessModes": ["ReadWriteOncePod"]}}));
    assert_eq!(site.resolve(&["data"]), Err(Wait::Unsupported("a ReadWriteOncePod claim")));
}

#[test]
fn a_bound_claim_holds_its_pod_to_the_affinity_or_else_the_zones_of_its_volume() {
    let zones = json!({"labels": {"topology.kubernetes.io/zone": "zone-b__zone-c"}});
    let cases = [
        (json!({}), "start on a"),
        (json!({"spec": {"nodeAffinity": null}}), "start on a b c"),
        (json!({"spec": {"nodeAffinity": null}, "metadata": zones}), "start on b c"),
    ];
    for (changes, outlook) in cases {
        let mut site = Site::new();
        site.volume("disk", "a", changes);
        site.claim("data", "local", bound_to("disk"));
        assert_eq!(site.outlook(&["data"]), outlook);
    }
}

#[test]
fn a_volume_matches_only_if_it_is_available_and_offers_all_that_the_claim_asks() {
    let fast = json!({"spec": {"selector": {"matchLabels": {"speed": "fast"}}}});
    let block = json!({"spec": {"volumeMode": "Block"}});
    let modes = json!({"spec": {"accessModes": ["ReadWriteOnce", "ReadOnlyMany"]}});
    let older_way = json!({"metadata": {"annotations": {"volume.beta.kubernetes.io/storage-class": "other"}}});
    let any = || json!({});
    let cases = [
        (any(), any(), true),
        (any(), sized("3G"), true),
        (any(), sized("2G"), false),
        (any(), json!({"spec": {"storageClassName": "other"}}), false),
        (any(), older_way, false),
        (any(), json!({"spec": {"volumeAttributesClassName": "gold"}}), false),
        (any(), modes.clone(), true),
        (modes, any(), false),
        (any(), block.clone(), false),
        (block.clone(), any(), false),
        (block.clone(), block, true),
        (fast.clone(), any(), false),
        (fast, json!({"metadata": {"labels": {"speed": "fast"}}}), true),
        (any(), json!({"status": {"phase": "Pending"}}), false),
        (any(), json!({"metadata": {"deletionTimestamp": "2026-01-01T00:00:00Z"}}), false),
        (any(), reserved_for("other", None), false),
        (any(), reserved_for("data", Some(OTHER_UID)), false),
    ];
    for (claim, volume, matches) in cases {
        let mut site = Site::new();
        site.claim("data", "local", claim.clone());
        site.volume("disk", "b", volume.clone());
        let expected = if matches { "book on b" } else { "matches no available volume" };
        assert!(site.outlook(&["data"]).contains(expected), "{claim} {volume}: {}", site.outlook(&["data"]));
    }
}

#[test]
fn the_smallest_volume_on_the_booked_host_is_bound_before_the_pod_starts() {
    let mut site = Site::new();
    site.claim("data", "local", json!({}));
    for (name, host, size) in [("elsewhere", "a", "2Gi"), ("huge", "b", "1Ti"), ("snug", "b", "3Gi")] {
        assert_eq!(site.volume(name, host, sized(size)), ["data"]);
    }
    assert_eq!(site.outlook(&["data"]), "book on a b");

    site.book(&["data"], "b");
    let Some(Patch::Volume { name, body }) = site.volumes.patch(&key("data")) else { panic!("no volume is written") };
    assert_eq!((&*name, &body["spec"]["claimRef"]["uid"]), ("snug", &json!(CLAIM_UID)));
    assert_eq!(body["metadata"]["resourceVersion"], site.version.to_string());
    assert_eq!(site.outlook(&["data"]), "book on b");

    site.volume("snug", "b", reserved_for("data", Some(CLAIM_UID)));
    assert!(site.book(&["data"], "b").is_empty());
    assert_eq!((site.outlook(&["data"]), site.choice("data")), ("book on b".into(), None));
    site.claim("data", "local", bound_to("snug"));
    assert_eq!(site.outlook(&["data"]), "start on b");
}

#[test]
fn a_chosen_volume_is_no_other_claims_until_the_choice_falls_through() {
    type Event = fn(&mut Site) -> Vec<String>;
    let events: [Event; 4] = [
        |site| names(site.volumes.remove_claim("ns".into(), "first")),
        |site| site.claim("first", "local", bound_to("another")),
        |site| site.volume("disk", "a", json!({"metadata": {"labels": {"edited": "meanwhile"}}})),
        |site| names(site.volumes.refuse(&key("first"), "forbidden", site.now)),
    ];
    for event in events {
        let mut site = Site::new();
        site.volume("disk", "a", json!({}));
        site.claim("first", "local", json!({}));
        site.claim("second", "local", json!({}));
        assert_eq!(site.book(&["first"], "a"), ["first", "second"]);
        site.book(&["second"], "a");
        assert_eq!((site.choice("first"), site.choice("second")), (Some("disk".into()), None));
        assert!(site.outlook(&["second"]).contains("matches no available volume"));

        assert_eq!(event(&mut site), ["first", "second"]);
        assert_eq!((site.choice("first"), site.outlook(&["second"])), (None, "book on a".into()));
    }
}

#[test]
fn a_claim_whose_volume_someone_else_took_first_chooses_again() {
    let mut site = Site::new();
    site.volume("lost", "a", json!({}));
    site.volume("spare", "b", json!({}));
    site.claim("data", "local", json!({}));
    site.book(&["data"], "a");
    site.volume("lost", "a", reserved_for("other", Some(OTHER_UID)));
    assert_eq!((site.choice("data"), site.outlook(&["data"])), (None, "book on b".into()));
}

#[test]
fn a_claim_that_an_earlier_operator_gave_a_volume_gets_no_second_one() {
    let mut site = Site::new();
    site.volume("given", "a", reserved_for("data", Some(CLAIM_UID)));
    site.volume("spare", "a", json!({}));
    site.claim("data", "local", json!({}));
    site.book(&["data"], "a");
    assert_eq!(site.choice("data"), None);
    assert_eq!(site.outlook(&["data"]), "claim data is not bound to its volume, given, yet");
}

#[test]
fn the_claims_of_one_pod_are_bound_together_or_the_host_is_ruled_out() {
    let mut site = Site::new();
    let both = ["input", "output"];
    for (name, host) in [("a1", "a"), ("b1", "b"), ("b2", "b")] {
        site.volume(name, host, json!({}));
    }
    for claim in both {
        site.claim(claim, "local", json!({}));
    }
    assert_eq!(site.book(&both, "a"), ["output"]);
    assert_eq!((site.choice("input"), site.outlook(&both)), (None, "book on b".into()));
    site.volume("a2", "a", json!({}));
    assert_eq!(site.outlook(&both), "book on a b");
    site.book(&both, "b");
    assert_eq!(both.map(|claim| site.choice(claim).unwrap()), ["b1", "b2"]);
}

#[test]
fn an_existing_volume_comes_before_a_new_one_within_the_allowed_topologies() {
    let topologies = json!({"allowedTopologies": [{"matchLabelExpressions": [{"key": "host", "values": ["a", "b"]}]}]});
    for (booked, choice) in [("a", "a"), ("b", "on-b"), ("c", "on-c")] {
        let mut site = Site::new();
        site.claim("data", "made", json!({}));
        assert_eq!(site.outlook(&["data"]), "book on a b c");
        assert_eq!(site.class("made", topologies.clone()), ["data"]);
        assert_eq!(site.outlook(&["data"]), "book on a b");
        for (name, host) in [("on-b", "b"), ("on-c", "c")] {
            site.volume(name, host, json!({"spec": {"storageClassName": "made"}}));
        }
        assert_eq!(site.outlook(&["data"]), "book on a b c");
        site.book(&["data"], booked);
        assert_eq!(
            (site.choice("data").unwrap(), site.outlook(&["data"])),
            (choice.into(), format!("book on {booked}"))
        );
    }
}

#[test]
fn a_selected_node_holds_the_pod_but_its_room_only_for_a_time() {
    let mut site = Site::new();
    site.claim("data", "made", json!({}));
    site.book(&["data"], "b");
    site.claim("data", "made", selected("b"));
    assert_eq!((site.choice("data"), site.outlook(&["data"])), (None, "book on b".into()));

    site.now = site.volumes.next_change(&key("data"), site.now).unwrap();
    site.claim("data", "made", selected("b"));
    assert_eq!(site.outlook(&["data"]), "claim data has waited over 2m for storage class made to provision it on b");
    assert_eq!(site.volumes.next_change(&key("data"), site.now), None);

    site.volume("new", "b", reserved_for("data", Some(CLAIM_UID)));
    site.claim("data", "made", bound_to("new"));
    assert_eq!(site.outlook(&["data"]), "start on b");
}

#[test]
fn a_provisioner_that_gives_up_sends_the_pod_back_to_prefer_other_hosts() {
    let mut site = Site::new();
    site.claim("data", "made", selected("b"));
    site.claim("data", "made", json!({}));
    assert_eq!(site.outlook(&["data"]), "claim data could not be provisioned on b");

    site.now = site.volumes.next_change(&key("data"), site.now).unwrap();
    assert_eq!(site.outlook(&["data"]), "book on a b c");
    let shape = site.resolve(&["data"]).unwrap().shape;
    let preferred = |name| shape.constraints.preferred.iter().any(|(term, _)| term.matches(&host(name)));
    assert_eq!(HOSTS.map(preferred), [true, false, true]);
}

#[test]
fn an_ephemeral_volume_takes_only_the_claim_that_was_made_for_its_pod() {
    let needs = mounting(json!([{"name": "scratch", "ephemeral": {}}]));
    for (owner, accepted) in [(json!(POD), true), (json!(OTHER_UID), false)] {
        let mut site = Site::new();
        let owners = json!([{"apiVersion": "v1", "kind": "Pod", "name": "pod", "uid": owner}]);
        site.claim("pod-scratch", "made", json!({"metadata": {"ownerReferences": owners}}));
        assert_eq!(site.volumes.resolve(&"ns".into(), &needs, Some(POD), site.now).is_ok(), accepted);
    }
}
