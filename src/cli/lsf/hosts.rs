//! `bhosts`, `bmgroup`, `lsload` and `lshosts`

use std::collections::{BTreeMap, BTreeSet};

use strum::IntoEnumIterator;

use super::{
    Command,
    columns::{FORMATS, Field, Listing, extended, field, text},
    session::Session,
    survey::Host,
};
use crate::{
    cli::output::{aligned, print, printable},
    lsf::{
        names::one_name,
        options::{Arguments, Opt, no_effect, supported},
    },
    model::{host::HostState, load::LoadIndex, quantity::RoundedBytes, resources::Resource},
};

const UNCUT: &[Opt] = &[no_effect("-w", "Nothing is cut")];

pub const BHOSTS: Command = Command {
    usage: "bhosts [HOST|GROUP…]",
    about: "Lists hosts. MAX is in CPUs, and so are the counts, which include other schedulers' pods and take the role `sluice-query`",
    options: &[
        &[
            supported("-l", "With the load against each threshold, and what closed the host"),
            supported("-w", "With the kind of closure"),
        ],
        FORMATS,
    ],
    run: |session, arguments| Box::pin(bhosts(session, arguments)),
};

pub const BMGROUP: Command = Command {
    usage: "bmgroup [GROUP…]",
    about: "Lists the members of host groups",
    options: &[UNCUT, &[no_effect("-r", "Groups hold only hosts")]],
    run: |session, arguments| Box::pin(bmgroup(session, arguments)),
};

pub const LSLOAD: Command = Command {
    usage: "lsload [HOST|GROUP…]",
    about: "Shows hosts' load, with any site indices last, which takes the role `sluice-query`",
    options: &[&[supported("-l", "Also `io`"), no_effect("-E", "Run queues are always for each CPU")], UNCUT, FORMATS],
    run: |session, arguments| Box::pin(lsload(session, arguments)),
};

pub const LSHOSTS: Command = Command {
    usage: "lshosts [HOST|GROUP…]",
    about: "Shows hosts' sizes, and as RESOURCES their labels that have no prefix",
    options: &[UNCUT, FORMATS],
    run: |session, arguments| {
        Box::pin(async move {
            show("lshosts", "host_name type model cpuf ncpus maxmem maxswp server resources", &session, &arguments)
                .await
        })
    },
};

const FIELDS: &[Field<Host>] = &[
    field("HOST_NAME hname", 19, |host| host.report.name.to_string()),
    field("STATUS stat", 13, |host| state(host).into()),
    field("STATUS short_status", 13, |host| state(host).split('_').next().unwrap_or_default().into()),
    field("JL/U jl_u", 7, |_| String::new()),
    field("MAX", 6, |host| text(host.report.allocatable.get(&Resource::Cpu))),
    field("NJOBS", 7, booked),
    field("RUN", 6, booked),
    field("SSUSP", 7, |_| String::new()),
    field("USUSP", 7, |_| String::new()),
    field("RSV", 4, |_| String::new()),
    field("COMMENTS", 9, |host| text(host.report.comment.as_ref())),
    field("status load_status", 8, |host| match host.report.state {
        HostState::Unavail | HostState::ClosedLim => "unavail".into(),
        HostState::ClosedBusy => "busy".into(),
        _ => "ok".into(),
    }),
    field("r15s", 6, |host| load(host, LoadIndex::R15s)),
    field("r1m", 6, |host| load(host, LoadIndex::R1m)),
    field("r15m", 6, |host| load(host, LoadIndex::R15m)),
    field("ut", 5, |host| load(host, LoadIndex::Ut)),
    field("pg", 6, |host| load(host, LoadIndex::Pg)),
    field("io", 6, |host| load(host, LoadIndex::Io)),
    field("ls", 4, |host| load(host, LoadIndex::Ls)),
    field("it", 6, |host| load(host, LoadIndex::It)),
    field("tmp", 6, |host| load(host, LoadIndex::Tmp)),
    field("swp", 6, |host| load(host, LoadIndex::Swp)),
    field("mem", 6, |host| load(host, LoadIndex::Mem)),
    field("type", 8, |host| text(host.labels.get("kubernetes.io/arch"))),
    field("model", 9, |host| text(host.labels.get("node.kubernetes.io/instance-type"))),
    field("cpuf", 6, |_| "1.0".into()),
    field("ncpus", 6, |host| text(host.report.allocatable.get(&Resource::Cpu))),
    field("maxmem", 7, |host| text(host.report.allocatable.get(&Resource::Memory).map(|bytes| size(*bytes)))),
    field("maxswp", 7, |_| String::new()),
    field("server", 7, |_| "Yes".into()),
    field("RESOURCES res", 10, |host| {
        format!("({})", Vec::from_iter(host.labels.keys().filter(|key| !key.contains('/')).cloned()).join(" "))
    }),
];

async fn show(command: &str, usual: &str, session: &Session, arguments: &Arguments) -> anyhow::Result<()> {
    Listing { command, fields: FIELDS, usual }.print(arguments, &session.survey(&arguments.operands).await?, Vec::new())
}

async fn bhosts(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let usual = "host_name status jl_u max njobs run ssusp ususp rsv";
    if !arguments.has("-l") {
        let usual = if arguments.has("-w") { usual } else { &usual.replace("status", "short_status") };
        return show("bhosts", usual, &session, &arguments).await;
    }
    let table = Listing { command: "bhosts", fields: FIELDS, usual: &usual.replace("host_name ", "") };
    session.survey(&arguments.operands).await?.iter().try_for_each(|host| {
        let figures = table.lines(&Arguments::default(), std::slice::from_ref(host))?.join("\n");
        let closure = host.closure.as_ref().map(|(index, value, threshold)| {
            format!("\n\n CLOSED BY LOAD: {index} was {value}, past its threshold of {threshold}")
        });
        let comment = host
            .report
            .comment
            .as_ref()
            .map(|comment| format!("\n\n ADMIN ACTION COMMENT: \"{}\"", printable(comment)));
        print(&format!(
            "HOST  {}\n{figures}{}{}\n\n{}\n",
            host.report.name,
            text(closure),
            text(comment),
            against_thresholds(host)
        ))
    })
}

/// A star marks the index that closed the host.
fn against_thresholds(host: &Host) -> String {
    let known = host.report.load.keys().copied().chain(host.report.thresholds.indices());
    let indices = BTreeSet::from_iter(LoadIndex::iter().chain(known));
    let row = |title: &str, cell: &dyn Fn(LoadIndex) -> Option<String>| {
        Vec::from_iter(
            [title.into()].into_iter().chain(indices.iter().copied().map(|index| cell(index).unwrap_or("-".into()))),
        )
    };
    let star = |index| if host.closure.as_ref().is_some_and(|(closed_by, ..)| *closed_by == index) { "*" } else { "" };
    let rows = [
        row(" Total", &|index| {
            host.report.load.get(&index).map(|value| format!("{}{}", star(index), figure(index, *value)))
        }),
        row(" loadSched", &|index| {
            host.report.thresholds.show(index, |value| figure(index, value)).map(|it| format!("{}{it}", star(index)))
        }),
    ];
    let header = Vec::from_iter([("", 12)].into_iter().chain(indices.iter().map(|index| (index.as_str(), 6))));
    format!(" CURRENT LOAD AND THRESHOLDS USED FOR SCHEDULING:\n{}", aligned(&header, rows, 1).join("\n"))
}

async fn lsload(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let usual = "host_name load_status r15s r1m r15m ut pg io ls it tmp swp mem";
    let hosts = session.survey(&arguments.operands).await?;
    if hosts.iter().any(|host| !host.is_live) {
        eprintln!("The load comes from the operator, and asking it takes the role sluice-query.");
    }
    let usual = if arguments.has("-l") { usual } else { &usual.replace(" io", "") };
    let of_site = hosts.iter().flat_map(|host| host.report.load.keys()).filter(|index| index.is_site());
    let of_site = Vec::from_iter(BTreeSet::from_iter(of_site.map(LoadIndex::as_str)));
    let fields = extended(FIELDS, &of_site, |host, name| text(name.parse().ok().map(|index| load(host, index))));
    let usual = &format!("{usual} {}", of_site.join(" "));
    Listing { command: "lsload", fields: &fields, usual }.print(&arguments, &hosts, Vec::new())
}

async fn bmgroup(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let mut members = BTreeMap::<_, Vec<_>>::new();
    let named = Vec::from_iter(arguments.operands.iter().flat_map(|name| one_name(name)));
    for Host { report, .. } in session.survey(&arguments.operands).await? {
        let is_asked = |group: &&_| named.is_empty() || named.contains(&ToString::to_string(*group));
        report
            .groups
            .iter()
            .filter(is_asked)
            .for_each(|group| members.entry(group.to_string()).or_default().push(report.name.to_string()));
    }
    let rows = members.into_iter().map(|(group, hosts)| vec![group, hosts.join(" ")]);
    print(&aligned(&[("GROUP_NAME", 14), ("HOSTS", 0)], rows, 1).join("\n"))
}

fn state(host: &Host) -> &'static str {
    match host.report.state {
        HostState::Ok => "ok",
        HostState::Unavail => "unavail",
        HostState::ClosedAdm => "closed_Adm",
        HostState::ClosedWind => "closed_Wind",
        HostState::ClosedLim => "closed_LIM",
        HostState::ClosedBusy => "closed_Busy",
        HostState::ClosedExcl => "closed_Excl",
    }
}

fn booked(host: &Host) -> String {
    text(host.is_live.then(|| host.report.used.get(&Resource::Cpu).map_or(0.0, |cpus| cpus.ceil())))
}

fn load(host: &Host, index: LoadIndex) -> String {
    text(host.report.load.get(&index).map(|value| figure(index, *value)))
}

/// In LSF's units.
fn figure(index: LoadIndex, value: f64) -> String {
    match index {
        LoadIndex::Ut => format!("{:.0}%", value * 100.0),
        LoadIndex::Io => format!("{:.0}", value / 1024.0),
        LoadIndex::It => format!("{:.0}", value / 60.0),
        LoadIndex::Ls => format!("{value:.0}"),
        LoadIndex::Tmp | LoadIndex::Swp | LoadIndex::Mem => size(value),
        LoadIndex::R15s | LoadIndex::R1m | LoadIndex::R15m | LoadIndex::Pg => format!("{value:.1}"),
        LoadIndex::Site(_) => index.rounded(value),
    }
}

fn size(bytes: f64) -> String {
    RoundedBytes(bytes).to_string().replace('i', "")
}
