use super::{section, site, try_import, yaml};

#[test]
fn a_users_own_row_replaces_that_of_the_group_and_the_default() {
    let groups = "GROUP_NAME GROUP_MEMBER USER_SHARES; g (a b c) ([a, 2]); few (g ~b) (); any (all) (); ext (!) ()";
    let users = "USER_NAME MAX_JOBS MAX_PEND_JOBS JL/P; a 5 - -; z 5 - 1; g@ 10 - -; g 20 - -; default - 99 -";
    let queue = section("Queue", "QUEUE_NAME = q; USERS = any; FAIRSHARE = USER_SHARES[[any@, 1]]; UJOB_LIMIT = 3");
    let site = site(&[("lsb.users", section("UserGroup", groups) + &section("User", users)), ("lsb.queues", queue)]);
    let expected = "
        userGroups: {g: {members: [a, b, c], shares: {a: 2}}, few: {members: [a, c]}}
        limits:
          q-each-user: {queues: [q], per: [user], max: {cpu: '3'}}
          user-a: {users: [a, z], per: [user], max: {cpu: '5'}}
          user-g: {users: [g, ~a], per: [user], max: {cpu: '10'}}
          group-g: {users: [g], max: {cpu: '20'}}
          user-default: {users: [all, ~a, ~z, ~g], per: [user], maxPending: 99}";
    assert_eq!(*site.spec("Policy cluster"), yaml(expected));
    assert_eq!(site.spec("Queue q")["users"], yaml("null"));
    assert_eq!(site.spec("Queue q")["fairShare"]["shares"], yaml("{default: 1}"));
    site.assert_noted(&["all as a member", "come from a program", "JL/P: left out"]);
}

#[test]
fn commas_part_users_as_blanks_do() {
    let groups = section("UserGroup", "GROUP_NAME GROUP_MEMBER; g (c, d)");
    let site = site(&[("lsb.users", groups), ("lsb.queues", section("Queue", "QUEUE_NAME = q; USERS = a,b g"))]);
    assert_eq!(site.spec("Queue q")["users"], yaml("[a, b, g]"));
    assert_eq!(site.spec("Policy cluster")["userGroups"]["g"]["members"], yaml("[c, d]"));
    site.assert_noted(&["USERS: its commas", "GROUP_MEMBER: its commas"]);
}

#[test]
fn user_groups_nest_only_so_deep_in_whichever_order_they_come() {
    for step in [-1, 1] {
        let chain = |depth: i32| {
            let rows = String::from_iter((1..=depth).map(|at| format!("; g{at} (g{} u{at})", at + step)));
            try_import(&[("lsb.users", section("UserGroup", &format!("GROUP_NAME GROUP_MEMBER{rows}")))])
        };
        chain(32).unwrap();
        let error = chain(33).unwrap_err();
        assert!(error.starts_with("lsb.users:") && error.contains("nested more than 32 deep"), "{error}");
    }
}

#[test]
fn limit_sections_become_limits() {
    let cases = [
        (
            "NAME = l; QUEUES = Big_Q; MEM = 500; JOBS = 2",
            "{queues: [big-q], max: {memory: 500Mi, jobs: '2'}}",
            "Big_Q",
        ),
        ("NAME PER_PROJECT USERS SLOTS; l (all ~p) - 4", "{projects: [all, ~p], per: [project], max: {cpu: '4'}}", ""),
        ("NAME = l; PROJECTS = (ALL ~p); SLOTS = 4; MEM = -", "{projects: [all, ~p], max: {cpu: '4'}}", ""),
        ("NAME = l; PER_HOST = all; JOBS = 2; MEM = 50%", "{per: [host], max: {pods: '2'}}", "MEM: left out"),
        ("NAME = l; RESOURCE = [lic,3] [other,1]", "{max: {lic: '3'}}", "other is no licence"),
        ("NAME = l; PER_HOST = all; RESOURCE = [lic,3]", "null", "cannot count lic"),
        ("NAME = l; LIC_PROJECTS = p; SLOTS = 1", "null", "SLOTS: left out"),
        ("NAME = l; USERS = a; SWP = 1", "null", "USERS: left out"),
        ("NAME = l; #if time(22-6); SLOTS = 1; #endif", "{max: {cpu: '1'}, window: {periods: ['22:00-06:00']}}", ""),
    ];
    for (lines, expected, note) in cases {
        let licences = section("ResourceMap", "RESOURCENAME LOCATION; lic (5@[all])");
        let site = site(&[("lsb.resources", section("Limit", lines)), ("lsf.cluster.c", licences)]);
        assert_eq!(site.spec("Policy cluster")["limits"]["l"], yaml(expected), "{lines}");
        site.assert_noted(Some(note).filter(|note| !note.is_empty()).as_slice());
    }
}

#[test]
fn limits_past_what_the_policy_takes_are_reported() {
    let rows = String::from_iter((1..=501).map(|slots| format!("; u{slots} {slots}")));
    let site = site(&[("lsb.resources", section("Limit", &format!("USERS SLOTS{rows}")))]);
    assert_eq!(site.spec("Policy cluster")["limits"].as_object().unwrap().len(), 500);
    assert_eq!(site.notes, ["lsb.resources:503: USERS: left out: the Policy takes 500 limits"]);
}

#[test]
fn only_counted_resources_that_hosts_share_become_licences() {
    let rows = "RESOURCENAME LOCATION; a (4@[h1 h2] 2@[others]); b ([all]); c (1@[default]); cpu (1@[all])";
    let site = site(&[("lsf.cluster.c", section("ResourceMap", rows))]);
    assert_eq!(*site.spec("Policy cluster"), yaml("{licences: {a: {tokens: 6}}, site: {clusterName: c}}"));
    site.assert_noted(&["one pool of 6", "a program counts b", "its own c", "cpu cannot be"]);
}

#[test]
fn a_reason_takes_the_first_text_for_it() {
    let texts = ["REASON_ID = 302 9999; MESSAGE = Closed", "REASON_ID = 1304; MESSAGE = Shut"];
    let site = site(&[("lsb.reasons", texts.map(|lines| section("CustomPendingReason", lines)).concat())]);
    assert_eq!(site.spec("Policy cluster")["reasonTexts"], yaml("{Window: Closed}"));
    site.assert_noted(&["9999 is left out", "1304 is left out"]);
}

#[test]
fn only_an_application_with_an_image_becomes_a_profile() {
    let applications =
        ["NAME = a; CONTAINER = docker[image(r/i:1) options(--rm)]; MEMLIMIT = 1G", "NAME = b; NICE = 1"];
    let site = site(&[
        ("lsb.applications", applications.map(|lines| section("Application", lines)).concat()),
        ("lsb.params", section("Parameters", "DEFAULT_APPLICATION = a")),
        ("lsb.queues", section("Queue", "QUEUE_NAME = q")),
    ]);
    let expected = "[{name: job, image: 'r/i:1', resources: {limits: {memory: 1Gi}}}]";
    assert_eq!(site.objects["PodTemplate a"]["template"]["spec"]["containers"], yaml(expected));
    assert_eq!(site.spec("Queue q")["application"], "a");
    assert!(!site.objects.contains_key("PodTemplate b"));
    site.assert_noted(&["all but the image", "b names none", ":8: NICE: left out with the rest"]);
}

#[test]
fn a_group_whose_members_are_unknown_still_shares_its_limit() {
    let groups = section("UserGroup", "GROUP_NAME GROUP_MEMBER; ldap (!)");
    let site = site(&[("lsb.users", groups + &section("User", "USER_NAME MAX_JOBS; ldap 9; staff/ 9; default 2"))]);
    let expected = "
        group-ldap: {users: [ldap], max: {cpu: '9'}}
        group-staff: {users: [staff], max: {cpu: '9'}}
        user-default: {per: [user], max: {cpu: '2'}}";
    assert_eq!(site.spec("Policy cluster")["limits"], yaml(expected));
    site.assert_noted(&[":7: USER_NAME: ldap is no group", ":8: USER_NAME: staff is no group"]);
}
