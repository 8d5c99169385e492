use super::{Site, section, site, try_import, yaml};

/// The default queue `q`, and the queue `low`.
fn with(queue: &str, params: &str) -> Site {
    let queues = section("Queue", &format!("QUEUE_NAME = q; {queue}")) + &section("Queue", "QUEUE_NAME = low");
    let params = section("Parameters", &format!("DEFAULT_QUEUE = q; {params}"));
    site(&[("lsb.queues", queues), ("lsb.params", params)])
}

#[test]
fn each_key_becomes_its_field_or_a_note() {
    let ageing = "MAX_USER_PRIORITY = 100; JOB_PRIORITY_OVER_TIME = 3/20";
    let cases = [
        ("PRIORITY = 40; QJOB_LIMIT = 64", "", "{priority: 40, maxCapacity: {cpu: '64'}}", ""),
        ("PRIORITY = high", "", "{}", "lsb.queues:3: PRIORITY: left out"),
        ("PRIORITY = 2; PRIORITY = 3", "", "{priority: 3}", ":3: PRIORITY: left out: a later line"),
        ("MEMLIMIT = 2048 4G", "", "{memoryLimit: {default: 2Mi, max: 4Gi}}", "read as KB"),
        ("MEMLIMIT = 8G 4G", "", "{memoryLimit: {max: 4Gi}}", "above the maximum"),
        ("MEMLIMIT = 500", "", "{}", "less than a megabyte"),
        ("RUNLIMIT = 90 3:30", "ABS_RUNLIMIT = Y", "{runLimit: {default: 1h30m, max: 3h30m}}", ""),
        ("RUNLIMIT = 10/hostA", "", "{runLimit: {max: 10m}}", "CPU factors"),
        ("EXTENDABLE_RUNLIMIT = BASE[10] INCREMENT[5]", "", "{runLimit: {default: 10m, extendable: true}}", "BASE"),
        ("RUNLIMIT = 0; PEND_TIME_LIMIT = 0:00", "ESTIMATED_RUNTIME = 0", "{}", "RUNLIMIT: left out: 0 is no time"),
        ("USERS = (a b); QJOB_LIMIT = -; HOSTS = ()", "", "{users: [a, b]}", ""),
        ("RES_REQ = rusage[mem=100:swp=50]", "", "{defaultRequests: {memory: 100Mi}}", "rusage[swp=50] is left out"),
        ("RES_REQ = rusage[mem=100] select[mem>10]", "", "{defaultRequests: {memory: 100Mi}}", "are booked"),
        (&format!("RES_REQ = {}a", "a&&".repeat(2000)), "", "{}", "longer than 4096 bytes"),
        ("TASKLIMIT = 2 4 8", "", "{taskLimit: 8}", "only the maximum"),
        ("USERS = all ~bob", "", "{users: [all, ~bob]}", ""),
        ("USERS = ALL", "", "{}", ""),
        ("ut = 70%/0.9; it = 15; io = 2048", "", "{loadSched: {ut: 0.7, it: 15m, io: 2Mi}, loadStop: {ut: 0.9}}", ""),
        ("mem = 100/10", "", "{loadSched: {mem: 100Mi}}", "suspension is left out"),
        ("r1m = /4.5", "", "{loadStop: {r1m: 4.5}}", "effective"),
        ("ut = 80", "", "{}", "from 0 to 1"),
        ("RES_REQ = order[ut] rusage[mem=100:lic=1]", "", "{defaultRequests: {memory: 100Mi}}", "lic is left out"),
        ("RES_REQ = rusage[mem=9000]; MEMLIMIT = 1G", "", "{memoryLimit: {max: 1Gi}}", "above MEMLIMIT"),
        ("RES_REQ = select[aws]", "", "{}", "no host that the files list"),
        (
            "RUN_WINDOW = 20:00-8:30 EDT",
            "",
            "{runWindow: {periods: ['20:00-08:30'], timeZone: America/New_York}}",
            "EDT",
        ),
        ("DISPATCH_WINDOW = 5:19:00-1:7:00", "", "{dispatchWindow: {periods: ['Fri:19:00-Mon:07:00']}}", "in UTC"),
        ("DISPATCH_WINDOW = 25-3", "", "{}", "not a period"),
        ("REQUEUE_EXIT_VALUES = 30 EXCLUDE(20)", "", "{requeueExitCodes: [20, 30], maxRetries: 1000}", "EXCLUDE"),
        ("RERUNNABLE = yes", "MAX_JOB_REQUEUE = 2", "{rerunnable: true, maxRetries: 2}", ""),
        ("PEND_TIME_LIMIT = 1:00; ESTIMATED_RUNTIME = 5", "", "{pendingLimit: 1h, estimatedRunTime: 5m}", ""),
        ("PREEMPTION = PREEMPTIVE[low+1] PREEMPTABLE", "", "{preempts: [low], preemptableBy: [all]}", "not suspended"),
        ("SLOT_RESERVE = MAX_RESERVE_TIME[5]", "", "{reservations: null}", "BACKFILL: it is off"),
        ("", "ALLOCATION_PLANNER = Y", "{reservations: null}", "BACKFILL: it is off"),
        (
            "FAIRSHARE = USER_SHARES[[a,10] [g@, 2] [others,1]]; CPU_TIME_FACTOR = 0",
            "CPU_TIME_FACTOR = 1; RUN_JOB_FACTOR = 2; HIST_HOURS = 0.5",
            "{fairShare: {shares: {a: 10, g@: 2, others: 1}, history: 30m,
                factors: {cpuTime: 0.0, gpuTime: 0.0, runJob: 2.0}}}",
            "",
        ),
        ("FAIRSHARE = USER_SHARES[[a,0]]", "", "{}", "shares of a"),
        ("FAIRSHARE_QUEUES = low", "", "{}", "does not span queues"),
        ("", ageing, "{absolutePriority: {hoursWaited: {weight: 9.0}}}", "evenly"),
        ("", "JOB_PRIORITY_OVER_TIME = 3/20", "{}", "without MAX_USER_PRIORITY"),
        (
            "APS_PRIORITY = WEIGHT[[RSRC, 2] [MEM, 0.5] [SWAP, 1]] LIMIT[[MEM, 10]] GRACE_PERIOD[[MEM, 10m]]",
            "",
            "{absolutePriority: {jobPriority: {weight: 0.0}, memory: {weight: 1024.0, limit: 20.0, gracePeriod: 10m}}}",
            "WEIGHT of SWAP is left out",
        ),
        (
            "APS_PRIORITY = WEIGHT[[JPRIORITY, -1]] GRACE_PERIOD[[WORK, 1]]",
            ageing,
            "{absolutePriority: {jobPriority: {weight: -1.0}}}",
            "grace period of JPRIORITY is left out",
        ),
        ("NOVELTY = 1", "", "{}", "lsb.queues:3: NOVELTY: left out: Sluice has no such setting"),
        ("PRIORITY 5", "", "{}", "lsb.queues:3: PRIORITY: left out: it is not KEY = value"),
        (
            "#if time(8-18 UTC); PRIORITY = 5; #elif time(18-20 UTC); QJOB_LIMIT = 1; #else; PRIORITY = 9; #endif",
            "",
            "{priority: 9, during: [{window: {periods: ['08:00-18:00'], timeZone: UTC}, priority: 5},
                {window: {periods: ['18:00-20:00'], timeZone: UTC}, priority: 1, maxCapacity: {cpu: '1'}}]}",
            "",
        ),
        (
            "#if !time(5:19:00-1:7:00); QJOB_LIMIT = 1; #endif",
            "",
            "{maxCapacity: {cpu: '1'}, during: [{window: {periods: ['Fri:19:00-Mon:07:00']}, maxCapacity: {}}]}",
            "#if: it names no time zone",
        ),
        (
            "#if time(8-18); USERS = a; #else; USERS = b; #endif",
            "",
            "{users: [b]}",
            ":4: USERS: left out: it cannot vary",
        ),
        ("#if time(8-18); USERS = a; #endif", "", "{}", ":4: USERS: left out: it cannot vary"),
    ];
    for (queue, params, fields, note) in cases {
        let (site, mut expected) = (with(queue, params), yaml("{default: true, priority: 1, reservations: 0}"));
        let all = expected.as_object_mut().unwrap();
        all.extend(yaml(fields).as_object().unwrap().clone());
        all.retain(|_, value| !value.is_null());
        assert_eq!(*site.spec("Queue q"), expected, "{queue}");
        if note.is_empty() { assert_eq!(site.notes, [""; 0]) } else { site.assert_noted(&[note]) }
    }
}

#[test]
fn memory_limits_are_in_the_sites_unit() {
    let queue = section("Queue", "QUEUE_NAME = q; MEMLIMIT = 4; RES_REQ = rusage[mem=2]");
    let site = site(&[("lsb.queues", queue.as_str()), ("lsf.conf", "LSF_UNIT_FOR_LIMITS=\"gb\"")]);
    let queue = site.spec("Queue q");
    assert_eq!([&queue["memoryLimit"]["max"], &queue["defaultRequests"]["memory"]], ["4Gi", "2Gi"]);
    assert_eq!(site.spec("Policy cluster")["site"]["unit"], "GB");
    assert_eq!(site.spec("Queue default")["default"], true);
    let refusal = try_import(&[("lsf.conf", "LSF_UNIT_FOR_LIMITS=gigs")]).unwrap_err();
    assert_eq!(refusal, "lsf.conf:1: LSF_UNIT_FOR_LIMITS: \"gigs\" is not KB, MB, GB or TB");
}

#[test]
fn a_queue_group_gets_a_parent_that_orders_it() {
    let site = with("PRIORITY = 7; APS_PRIORITY = WEIGHT[[JPRIORITY, 2]]; QUEUE_GROUP = low gone", "");
    assert_eq!(*site.spec("Queue q-group"), yaml("{priority: 7, absolutePriority: {jobPriority: {weight: 2.0}}}"));
    assert_eq!(["Queue q", "Queue low"].map(|queue| &site.spec(queue)["parent"]), ["q-group"; 2]);
    site.assert_noted(&["gone is left out"]);
}

#[test]
fn a_valid_name_is_kept_and_others_make_way() {
    let queues = ["A_b; PREEMPTION = PREEMPTIVE[a_b]", "a_b; PRIORITY = 2", "a-b; PRIORITY = 3", "a-b; PRIORITY = 4"];
    let site = site(&[("lsb.queues", queues.map(|rest| section("Queue", &format!("QUEUE_NAME = {rest}"))).concat())]);
    assert_eq!(site.spec("Queue a-b-2")["preempts"], yaml("[a-b-3]"));
    assert_eq!(["Queue a-b-3", "Queue a-b"].map(|queue| &site.spec(queue)["priority"]), [2, 3]);
    site.assert_noted(&["A_b becomes a-b-2, since another", ":14: QUEUE_NAME: left out", ":15: PRIORITY: left out"]);
}

#[test]
fn a_queue_may_be_written_once_for_each_branch() {
    let [day, night] = [5, 9].map(|priority| section("Queue", &format!("QUEUE_NAME = q; PRIORITY = {priority}")));
    let site = site(&[("lsb.queues", format!("#if time(8-18)\n{day}#else\n{night}#endif"))]);
    let expected = "{priority: 9, reservations: 0, during: [{window: {periods: ['08:00-18:00']}, priority: 5}]}";
    assert_eq!(*site.spec("Queue q"), yaml(expected));
}

#[test]
fn text_that_yaml_would_take_for_something_else_is_quoted() {
    let users = ["no", "on", "y", "1e3", "8:30", "0x1f", "null", "{a}", "*x", "2020-01-01"];
    let site = with(&format!("USERS = {}", users.join(" ")), "");
    assert_eq!(site.spec("Queue q")["users"], serde_json::json!(users));
    for user in users {
        assert!(site.manifests.contains(&format!("\"{user}\"")), "{user} in:\n{}", site.manifests);
    }
}

#[test]
fn temporary_space_is_in_megabytes_unless_the_site_says_otherwise() {
    let queue = section("Queue", "QUEUE_NAME = q; RES_REQ = rusage[mem=2:tmp=4] select[(mem>1 && tmp>5)]");
    let limit = section("Limit", "NAME = l; TMP = 5");
    for (switch, expected) in [("", "5Mi"), ("LSF_ENABLE_TMP_UNIT=Y", "5Gi")] {
        let conf = format!("LSF_UNIT_FOR_LIMITS=GB\n{switch}");
        let site = site(&[("lsb.queues", &queue), ("lsb.resources", &limit), ("lsf.conf", &conf)]);
        let requests = yaml(&format!("{{memory: 2Gi, ephemeral-storage: {expected}}}"));
        assert_eq!(site.spec("Queue q")["defaultRequests"], requests);
        assert_eq!(site.spec("Policy cluster")["limits"]["l"]["max"]["ephemeral-storage"], expected);
        assert_eq!(site.spec("Policy cluster")["site"]["tmpUnit"] == "MB", switch.is_empty());
    }
}
