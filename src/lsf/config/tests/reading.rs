use super::{section, site, try_import};

fn queue(name: &str) -> String {
    section("Queue", &format!("QUEUE_NAME = {name}"))
}

#[test]
fn a_broken_structure_is_refused_with_its_line_and_cause() {
    let minutes = String::from_iter((0..300).map(|at| format!("#if time({}:{}-23)\n#endif\n", at / 60, at % 60)));
    let cases = [
        ("\nBegin Queue\nQUEUE_NAME = a", "lsb.queues:2: Begin Queue has no End Queue"),
        (
            "Begin Queue\nBegin Queue\nEnd Queue",
            "lsb.queues:1: Begin Queue has no End Queue before Begin Queue (line 2)",
        ),
        ("End Queue", "lsb.queues:1: End Queue has no Begin Queue"),
        ("#if time(1-2)", "lsb.queues:1: #if has no #endif"),
        ("#endif", "lsb.queues:1: #endif follows no #if"),
        ("#if time(1-2)\n#else\n#else\n#endif", "lsb.queues:3: #else follows no #if or #elif"),
        ("#if time(1-2)\n#else if time(3-4)\n#endif", "lsb.queues:2: #else takes no condition: write #elif"),
        ("#if !\ttime(1-2)\n#elseif time(3-4)\n#endif", "lsb.queues:2: #elseif takes no condition"),
        ("#INCLUDE gone", "lsb.queues:1: cannot read gone: No such file"),
        ("#if time(1-99)\n#endif", "lsb.queues:1: #if: \"1-99\" is not a period"),
        ("#if (time(1-2)\n#endif", "lsb.queues:1: #if: a bracket is not closed"),
        ("#INCLUDE \"gone\"", "lsb.queues:1: cannot read gone: No such file"),
        ("#INCLUDE \".\"", "lsb.queues:1: cannot read .: it is not a file"),
        ("#INCLUDE \"back\"", "back:1: cannot read lsb.queues: it includes itself"),
        ("\n\0", "lsb.queues:2: the line has a NUL"),
        (&"#if time(1-2)\n".repeat(17), "lsb.queues:17: #if is nested more than 16 deep"),
        (&format!("#if {}time(1-2)", "!".repeat(1000)), "lsb.queues:1: #if: the condition is longer than 1000"),
        (&minutes, "lsb.queues:511: the file's conditions cut the week into more than 256 parts"),
        (&"#INCLUDE \"empty\"\n".repeat(10_001), "lsb.queues:10001: there are more than 10000 of #INCLUDE"),
        (&format!("{} \\\n", "x".repeat(600_000)).repeat(2), "lsb.queues:1: the line is longer than 1 MiB"),
        (&" ".repeat((16 << 20) + 1), "lsb.queues:1: cannot read lsb.queues: a file and all that it includes may have"),
        (&queue("a; HOSTS = n[1-999][1-999]"), "lsb.queues:3: HOSTS: the files name more than 100000 hosts"),
    ];
    for (text, expected) in cases {
        let files = [("lsb.queues", text), ("back", "#INCLUDE \"lsb.queues\""), ("empty", "")];
        let refusal = try_import(&files).unwrap_err();
        assert!(refusal.starts_with(expected), "{refusal}");
    }
}

#[test]
fn includes_nest_sixteen_deep() {
    let names = Vec::from_iter((0..=17).map(|depth| if depth == 0 { "lsb.queues".into() } else { format!("{depth}") }));
    let chain = |deepest: usize| {
        let text = |depth| if depth == deepest { queue("deep") } else { format!("#include \"{}\"", depth + 1) };
        try_import(&Vec::from_iter(names.iter().enumerate().map(|(depth, name)| (name.as_str(), text(depth)))))
    };
    assert!(chain(16).unwrap().objects.contains_key("Queue deep"));
    assert_eq!(chain(17).unwrap_err(), "16:1: cannot read 17: #INCLUDE is nested more than 16 deep");
}

#[test]
fn the_local_clusters_files_are_read_and_copies_are_not() {
    let site = site(&[
        ("lsbatch/here/configdir/lsb.queues", queue("real")),
        ("lsbatch/here/configdir/lsb.queues.bak", queue("old")),
        ("lsbatch/here/configdir/lsb.queues~", queue("older")),
        ("lsb.params.in", section("Parameters", "DEFAULT_QUEUE = real")),
        ("lsf.cluster.here", String::new()),
        ("lsf.cluster.here.bak", "End Host".into()),
        ("lsf.cluster.there", "End Host".into()),
    ]);
    assert_eq!(Vec::from_iter(site.objects.keys()), ["Policy cluster", "Queue real"]);
    assert_eq!(site.spec("Policy cluster")["site"]["clusterName"], "here");
    assert!(site.notes.len() == 4 && site.notes.iter().all(|note| note.contains("file left out")), "{:?}", site.notes);
}

#[test]
fn a_folder_must_hold_one_cluster() {
    assert!(try_import(&[("lsb.queues.bak", "")]).unwrap_err().contains("has none of LSF's files"));
    assert!(
        try_import(&[("lsf.cluster.a", ""), ("lsf.cluster.b", "")]).unwrap_err().contains("several clusters (a, b)")
    );
}

#[test]
fn comments_that_look_like_directives_are_comments() {
    let text = "#if you like\n#include this\tqueue.\n#include:\n#else it waits\n# if time(1-2)\n".to_owned()
        + &queue("a; DESCRIPTION = \"number #1\" # best");
    let site = site(&[("lsb.queues", text)]);
    assert_eq!(site.objects["Queue a"]["metadata"]["annotations"]["kubernetes.io/description"], "number #1");
}

#[test]
fn whatever_no_mapping_reads_is_reported() {
    let hosts =
        section("Host", "HOST_NAME MXJ MIG; a 1 5; b 1 2 3; c (1; d 1") + &section("Novel", "A = 1") + "\x1b[2J";
    let expected = [
        "lsb.hosts:3: MIG: left out: Sluice has no such setting",
        "lsb.hosts:4: b: left out: the row has 4 cells for 3 columns",
        "lsb.hosts:5: c: left out: its brackets do not match",
        "lsb.hosts:6: d: the row has 2 cells for 3 columns, so the last are taken as empty",
        "lsb.hosts:8: Novel: section left out: Sluice has no such setting",
        "lsb.hosts:11:  [2J: left out: it is outside any section",
    ];
    assert_eq!(site(&[("lsb.hosts", hosts)]).notes, expected);
}

#[test]
fn a_long_description_is_cut_between_characters() {
    let site = site(&[("lsb.queues", queue(&format!("a; DESCRIPTION = {}", "€".repeat(6000))))]);
    assert_eq!(site.objects["Queue a"]["metadata"]["annotations"]["kubernetes.io/description"], "€".repeat(5333));
    site.assert_noted(&["DESCRIPTION: it is cut"]);
}
