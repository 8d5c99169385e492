use super::{Site, section, site, yaml};
use crate::api::host_group::HostGroupSpec;

const HOSTS: [&str; 6] = ["n08", "n09", "n10", "gpu1", "gpu2", "unlisted"];

fn with(rows: &str, queue: &str) -> Site {
    let cluster =
        "HOSTNAME model type server RESOURCES; n[08-10] ! X86 1 (); GPU[1,2] A100 X86 1 (gpu gen=3); pc ! ! 0 ()";
    let groups = "GROUP_NAME GROUP_MEMBER; low (n[08:09]); gpus (gpu*); both (low gpus); rest (all ~both)";
    site(&[
        ("lsf.cluster.c", section("Host", cluster)),
        ("lsb.hosts", section("Host", rows) + &section("HostGroup", groups)),
        ("lsb.queues", section("Queue", &format!("QUEUE_NAME = q; {queue}"))),
    ])
}

fn is_member(site: &Site, group: &serde_json::Value, host: &str) -> bool {
    let spec = site.spec(&format!("HostGroup {}", group.as_str().unwrap())).clone();
    let group = serde_json::from_value::<HostGroupSpec>(spec).unwrap().to_model("group".into()).unwrap();
    let labels = [("kubernetes.io/hostname".into(), host.into())].into();
    group.patterns.iter().any(|pattern| pattern.matches(host)) || group.selector.is_some_and(|it| it.matches(&labels))
}

#[test]
fn a_queue_has_the_hosts_and_preferences_that_it_lists() {
    // The preference for each of HOSTS, or a dash.
    let cases = [
        ("HOSTS = all", "000000"),
        ("HOSTS = none", "------"),
        ("HOSTS = both", "00-00-"),
        ("HOSTS = rest", "--0--0"),
        ("HOSTS = rest gpus ~n10", "---000"),
        ("HOSTS = gpus+2 n10+1 others", "001220"),
        ("HOSTS = low others+1", "001111"),
        ("HOSTS = all ~gpus ~n09", "0-0--0"),
        ("HOSTS = both+3 n10 ~gpu2", "3303--"),
        ("RES_REQ = select[gpu && gen>2 && hname!=gpu1]", "----0-"),
        ("RES_REQ = select[gpu && ut<0.5]", "---00-"),
        ("RES_REQ = (gpu) && (gen>2)", "---00-"),
        ("HOSTS = both; RES_REQ = type==X86 && !gpu", "00----"),
    ];
    for (queue, expected) in cases {
        let site = with("", queue);
        let preference = |host| {
            let Some(choices) = site.spec("Queue q")["hostGroups"].as_array() else { return "0".into() };
            let own = choices.iter().filter(|choice| is_member(&site, &choice["name"], host));
            own.map(|choice| choice["preference"].as_i64().unwrap_or(0)).max().map_or("-".into(), |it| it.to_string())
        };
        assert_eq!(HOSTS.map(preference).concat(), expected, "{queue}");
    }
}

#[test]
fn a_host_goes_by_its_name_then_its_model_then_the_default() {
    let site = with("HOST_NAME MXJ JL/U pg; default 8 () 50; A100 32 4 (); gpu2 ! - 10/20", "");
    let cpus = |host| site.objects[&format!("Node {host}")]["status"]["allocatable"].clone();
    assert_eq!(["n08", "gpu1", "gpu2"].map(cpus), ["{cpu: '8'}", "{cpu: '32'}", "null"].map(yaml));
    assert_eq!(
        *site.spec("HostGroup rules-gpu2"),
        yaml("{hosts: [gpu2], loadSched: {pg: 10.0}, loadStop: {pg: 20.0}}")
    );
    let members = |group| HOSTS.map(|host| u8::from(is_member(&site, group, host)));
    let (limits, rules) = (&site.spec("Policy cluster")["limits"], "rules-default".into());
    assert_eq!(members(&rules), [1, 1, 1, 0, 0, 1]);
    assert_eq!(members(&limits["host-slots-8"]["hostGroups"][0]), [1, 1, 1, 0, 0, 1]);
    assert_eq!(members(&limits["user-host-slots-4"]["hostGroups"][0]), [0, 0, 0, 1, 0, 0]);
    assert_eq!(limits["user-host-slots-4"]["per"], yaml("[user, host]"));
}

#[test]
fn nodes_have_labels_and_are_not_among_the_manifests() {
    let site = with("", "");
    let labels = "{kubernetes.io/hostname: gpu1, model: A100, type: X86, gpu: 'true', gen: '3'}";
    assert_eq!(site.objects["Node gpu1"]["metadata"]["labels"], yaml(labels));
    assert!(!site.objects.contains_key("Node pc") && !site.manifests.contains("kind: Node"));
    site.assert_noted(&["GPU[1,2] is renamed"]);
}

#[test]
fn rows_under_a_condition_hold_in_its_window() {
    let site = with("HOST_NAME MXJ ut; #if time(8-18); low 1 0.5; #else; low 4 (); #endif", "");
    let during = "[{window: {periods: ['08:00-18:00']}, loadSched: {ut: 0.5}}]";
    assert_eq!(site.spec("HostGroup rules-low")["during"], yaml(during));
    let limit = "{hostGroups: [low], per: [host], max: {cpu: '4'}, window: {periods: ['18:00-08:00']}}";
    assert_eq!(site.spec("Policy cluster")["limits"]["host-slots-4"], yaml(limit));
    assert_eq!(site.objects["Node n08"]["status"]["allocatable"]["cpu"], "4");
}

#[test]
fn names_are_condensed_and_kept_apart() {
    let site =
        site(&[("lsb.hosts", section("HostGroup", "GROUP_NAME GROUP_MEMBER; g (r[1,3]n[8-11].x a-b a_b n7 @x@)"))]);
    assert_eq!(site.spec("HostGroup g")["hosts"], yaml("[a-b, a-b-2, n7, 'r1n[8-11].x', 'r3n[8-11].x']"));
    site.assert_noted(&["a_b is renamed since another has its name: a-b-2", "@x@ is left out"]);
}

#[test]
fn a_host_is_the_same_with_or_without_its_domain() {
    let rows = section("Host", "HOST_NAME MXJ; a 4; b.x.org 8; c 2");
    let site = site(&[
        ("lsf.cluster.c", section("Host", "HOSTNAME; a.x.org; b; c.x.org; c.y.org")),
        ("lsb.hosts", rows + &section("HostGroup", "GROUP_NAME GROUP_MEMBER; g (a B.x.org a.y.org)")),
    ]);
    assert_eq!(site.spec("HostGroup g")["hosts"], yaml("[a.x.org, a.y.org, b]"));
    assert_eq!(["Node a.x.org", "Node b"].map(|node| &site.objects[node]["status"]["allocatable"]["cpu"]), ["4", "8"]);
    assert_eq!(
        site.notes,
        ["lsb.hosts:5: HOST_NAME: c is no group or host that the files list, and is taken for a host"]
    );
}

#[test]
fn a_host_with_no_slots_is_not_simulated() {
    let site = with("HOST_NAME MXJ; n08 0; default !", "");
    assert_eq!(["Node n08", "Node n09"].map(|node| site.objects.contains_key(node)), [false, true]);
    assert_eq!(site.spec("Policy cluster")["limits"]["host-slots-0"]["max"], yaml("{cpu: '0'}"));
}
