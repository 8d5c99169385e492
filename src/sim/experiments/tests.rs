use std::fs;

use tempfile::{TempDir, tempdir};

use super::*;
use crate::sim::{config::Config, replay::Replay, trace};

/// Its figures are round, so they come back from JSON to the last bit.
const WORKLOAD_TEXT: &str = "; MaxProcs: 2\n1 0 3600 3600 2 -1 -1 2 3600 -1 1 1 1 -1 -1 -1 -1 -1\n";

fn open() -> (TempDir, Writer) {
    let folder = tempdir().unwrap();
    let writer = Writer::open(folder.path()).unwrap();
    (folder, writer)
}

fn create(writer: &Writer, name: &str) -> (Experiment, Version) {
    let staged = writer.stage("week.swf".to_owned().try_into().unwrap()).unwrap();
    fs::write(staged.path(), WORKLOAD_TEXT).unwrap();
    writer.create(name, &staged, &Draft { config: "# first\r\n".into(), ..Default::default() }).unwrap()
}

#[test]
fn a_new_version_leaves_the_others_as_they_were() {
    let (folder, writer) = open();
    let (experiment, _) = create(&writer, "One week");
    for count in 2..=11 {
        let draft = Draft { config: format!("# {count}"), note: "more".into(), ..Default::default() };
        assert_eq!(writer.add_version(&experiment, &draft).unwrap().number.get(), count);
    }
    let experiment = Store::at(folder.path()).experiment(&"one-week".parse().unwrap()).unwrap();
    let config = |number| experiment.version(number).unwrap().config().unwrap();
    let configs = Vec::from_iter(experiment.numbers().unwrap().into_iter().map(config));
    assert_eq!([&configs[0], &configs[1], &configs[10]], ["# first\r\n", "# 2", "# 11"]);
    assert_eq!(fs::read_to_string(experiment.workload()).unwrap(), WORKLOAD_TEXT);
}

#[test]
fn a_version_is_unfinished_until_all_its_results_are_stored() {
    let (_folder, writer) = open();
    let (experiment, version) = create(&writer, "a");
    let trace = trace::read_for(&experiment.workload(), &Config::default()).unwrap();
    let mut replay = Replay::new(&Config::default(), &trace, &version.record.settings).unwrap();
    while replay.step() {}

    version.stop(&Stop::Cancelled).unwrap();
    assert_eq!(version.outcome().unwrap(), Outcome::Stopped(Stop::Cancelled));
    version.begin().unwrap();
    version.finish(&replay.report(), |_| anyhow::bail!("the disk is full")).unwrap_err();
    assert_eq!((version.outcome().unwrap(), version.jobs_csv().exists()), (Outcome::Unfinished, false));

    version.finish(&replay.report(), |output| Ok(replay.write_csv(output)?)).unwrap();
    assert_eq!(version.report().unwrap(), Some(replay.report()));
    assert!(version.begin().is_err());
}

#[test]
fn an_experiment_is_found_by_its_folder_or_by_a_name_that_is_its_alone() {
    let (_folder, writer) = open();
    for name in ["h.swf", "A/B", "A/B"] {
        create(&writer, name);
    }
    let find = |name| writer.store().find(name).map(|found| found.id.to_string()).map_err(|error| error.to_string());
    assert_eq!(["h.swf", "h-swf", "a-b-2"].map(|name| find(name).unwrap()), ["h-swf", "h-swf", "a-b-2"]);
    assert!(find("A/B").unwrap_err().ends_with("one of: a-b (\"A/B\"), a-b-2 (\"A/B\")"));
    assert!(find("h").unwrap_err().ends_with(", h-swf (\"h.swf\")"));
}

#[test]
fn no_name_leads_out_of_the_folder() {
    let (_folder, writer) = open();
    let long = "x".repeat(200);
    let ids = ["../../Etc/passwd", "..", "实验", ".staging", &long].map(|name| {
        let (experiment, _) = create(&writer, name);
        assert_eq!(experiment.record.name, name);
        experiment.id.to_string()
    });
    assert_eq!(ids, ["etc-passwd", "experiment", "experiment-2", "staging", &long[..48]]);
    for name in ["", ".", "..", "../a", "/a", "a/b", "a\0"] {
        assert!(name.parse::<ExperimentId>().is_err() && FileName::try_from(name.to_owned()).is_err(), "{name:?}");
    }
}

#[test]
fn an_experiment_that_cannot_be_read_says_why_and_spares_the_rest() {
    let (folder, writer) = open();
    let escaping = r#"{"format": 1, "name": "", "created": "2027-01-01T00:00:00Z", "workload": "../../x"}"#;
    for (name, record, cause) in [
        ("cut", "{\"form", "is damaged"),
        ("later", r#"{"format": 2}"#, "later release"),
        ("out", escaping, "is damaged"),
    ] {
        let (experiment, _) = create(&writer, name);
        fs::write(folder.path().join(name).join(RECORD), record).unwrap();
        let error = writer.store().experiment(&experiment.id).unwrap_err().to_string();
        assert!(error.contains(cause) && error.contains(RECORD), "{error}");
    }
    let (sound, _) = create(&writer, "sound");
    assert_eq!(writer.store().ids().unwrap().len(), 4);
    writer.remove(&sound).unwrap();
    assert_eq!(writer.store().ids().unwrap().len(), 3);
}

#[test]
fn a_folder_has_one_writer_which_clears_what_the_last_one_left() {
    let folder = tempdir().unwrap();
    let leftover = folder.path().join(".sluice-staging/half-made");
    fs::create_dir_all(&leftover).unwrap();
    let _writer = Writer::open(folder.path()).unwrap();
    assert!(!leftover.exists());
    assert!(Writer::open(folder.path()).err().unwrap().to_string().contains("another console"));
}

#[test]
fn a_writer_spares_what_its_user_keeps_in_the_folder() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join(".staging")).unwrap();
    let own = [".lock", ".staging/notes"].map(|name| folder.path().join(name));
    own.iter().for_each(|file| fs::write(file, "mine").unwrap());
    Writer::open(folder.path()).unwrap();
    assert_eq!(own.map(|file| fs::read_to_string(file).unwrap()), ["mine"; 2]);
}

/// The fixture was saved by the first release that had experiments, and must never be rewritten.
#[test]
fn the_first_format_still_opens() {
    let store = Store::at(concat!(env!("CARGO_MANIFEST_DIR"), "/src/sim/experiments/fixtures").as_ref());
    let experiment = store.experiment(&"format-1".parse().unwrap()).unwrap();
    let [done, cancelled] = [1, 2].map(|number| experiment.version(number.try_into().unwrap()).unwrap());
    assert_eq!(cancelled.outcome().unwrap(), Outcome::Stopped(Stop::Cancelled));
    assert!(matches!(done.outcome().unwrap(), Outcome::Done(headline) if headline.simulated.jobs == 3));

    let settings = &done.record.settings;
    assert_eq!((settings.hosts, settings.arrival_rate), ("2x1".parse().ok(), 2.0));
    assert_eq!(settings.licence_poll.map(String::from).as_deref(), Some("1m30s"));
    let report = done.report().unwrap().unwrap();
    assert_eq!((report.simulated.overall.mean_wait, report.baseline.unwrap().overall.mean_wait), (600.0, 900.0));
    assert_eq!((report.skipped.total(), report.mishaps.len()), (1, 1));

    let (config, trace) = (
        Config::parse(&done.config().unwrap()).unwrap(),
        trace::read_for(&experiment.workload(), &Config::default()).unwrap(),
    );
    assert_eq!(Replay::new(&config, &trace, settings).unwrap().progress().jobs, report.jobs);
}
