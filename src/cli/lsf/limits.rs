//! `busers` and `blimits`

use std::collections::BTreeMap;

use super::{
    Command,
    columns::{FORMATS, Field, Listing, field, text},
    facts::slots,
    session::Session,
};
use crate::{
    api::scalars::stated,
    lsf::{
        options::{Arguments, no_effect, supported},
        wording::Stat,
    },
    model::{
        policy::{Consumer, Limit},
        resources::{Amount, Resource},
    },
};

pub const BUSERS: Command = Command {
    usage: "busers [USER…]",
    about: "Shows the slots of users' jobs in this namespace, and their limits. Default: you; `all` for everyone",
    options: &[&[no_effect("-w", "Nothing is cut")], FORMATS],
    run: |session, arguments| Box::pin(busers(session, arguments)),
};

pub const BLIMITS: Command = Command {
    usage: "blimits",
    about: "Shows what is used of each limit in the Policy",
    options: &[
        &[
            supported("-n NAME", "One limit"),
            supported("-u USER", "What bears on a user"),
            supported("-a", "Also the limits under which nothing runs"),
            supported("-c", "The same"),
            no_effect("-w", "Nothing is cut"),
        ],
        FORMATS,
    ],
    run: |session, arguments| Box::pin(blimits(session, arguments)),
};

#[derive(Default)]
struct User {
    name: String,
    max_cpus: Option<Amount>,
    max_pending: Option<u32>,
    jobs: Vec<(Stat, Amount)>,
}

impl User {
    fn slots(&self, counts: fn(Stat) -> bool) -> String {
        self.jobs.iter().filter(|(stat, _)| counts(*stat)).map(|(_, slots)| slots).sum::<Amount>().to_string()
    }
}

const USER_FIELDS: &[Field<User>] = &[
    field("USER/GROUP user", 20, |user| user.name.clone()),
    field("JL/P jl_p", 7, |_| String::new()),
    field("MAX", 7, |user| text(user.max_cpus.map(|cpus| Resource::Cpu.rounded(cpus)))),
    field("NJOBS", 7, |user| user.slots(|stat| !stat.is_final())),
    field("PEND", 7, |user| user.slots(Stat::waits)),
    field("RUN", 7, |user| user.slots(|stat| stat == Stat::Run)),
    field("SSUSP", 7, |user| user.slots(|stat| stat == Stat::Ssusp)),
    field("USUSP", 7, |user| user.slots(|stat| stat == Stat::Ususp)),
    field("RSV", 7, |_| String::new()),
    field("MPJOBS", 7, |user| text(user.max_pending)),
];

async fn busers(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let (jobs, (policy, _)) = tokio::try_join!(session.of_user(None, false), session.policy())?;
    let named = if arguments.operands.is_empty() { vec![session.user().await?] } else { arguments.operands.clone() };
    let mut users: BTreeMap<_, _> =
        named.iter().filter(|name| *name != "all").map(|name| (name.clone(), User::default())).collect();
    for found in jobs.iter().filter(|found| named.iter().any(|name| name == "all" || name == found.view.user())) {
        users
            .entry(found.view.user().into())
            .or_default()
            .jobs
            .extend(found.rows()?.iter().map(|row| (row.stat, slots(row))));
    }
    let policy = policy.to_model()?;
    let rows = Vec::from_iter(users.into_iter().map(|(name, user)| {
        let is_general = |limit: &&Limit| {
            limit.queues.is_everything() && limit.projects.is_everything() && limit.applications.is_everything()
        };
        let is_own =
            |limit: &&Limit| limit.per == [Consumer::User] && policy.groups.lists(&limit.users, &name.as_str().into());
        let limits =
            || policy.limits.values().filter(is_general).filter(is_own).filter(|limit| !limit.depends_on_host());
        let max_cpus = limits().filter_map(|limit| limit.max.get(&Resource::Cpu).copied()).min();
        User { max_cpus, max_pending: limits().filter_map(|limit| limit.max_pending).min(), name, ..user }
    }));
    let usual = "user jl_p max njobs pend run ssusp ususp rsv";
    Listing { command: "busers", fields: USER_FIELDS, usual }.print(&arguments, &rows, Vec::new())
}

struct Account {
    name: String,
    per: BTreeMap<String, String>,
    /// `used/max` of each resource.
    figures: BTreeMap<Resource, String>,
}

const LIMIT_FIELDS: &[Field<Account>] = &[
    field("NAME", 12, |account| account.name.clone()),
    field("USERS", 10, |account| text(account.per.get("user").or(account.per.get("group")))),
    field("QUEUES", 10, |account| text(account.per.get("queue"))),
    field("HOSTS", 10, |account| text(account.per.get("host"))),
    field("PROJECTS", 10, |account| text(account.per.get("project"))),
    field("APPS", 10, |account| text(account.per.get("application"))),
    field("SLOTS", 8, |account| text(account.figures.get(&Resource::Cpu))),
    field("MEM", 8, |account| text(account.figures.get(&Resource::Memory))),
    field("JOBS", 8, |account| text(account.figures.get(&Resource::jobs()))),
    field("OTHER", 8, |account| {
        let others = account
            .figures
            .iter()
            .filter(|(resource, _)| ![Resource::Cpu, Resource::Memory, Resource::jobs()].contains(resource));
        Vec::from_iter(others.map(|(resource, figures)| format!("{resource}={figures}"))).join(",")
    }),
];

async fn blimits(session: Session, arguments: Arguments) -> anyhow::Result<()> {
    let (spec, status) = session.policy().await?;
    let (policy, user, mut rows) = (spec.to_model()?, arguments.get("-u"), Vec::new());
    for (name, limit) in
        policy.limits.iter().filter(|(name, _)| arguments.get("-n").is_none_or(|wanted| wanted == name.as_str()))
    {
        if user.is_some_and(|user| !policy.groups.lists(&limit.users, &user.into())) {
            continue;
        }
        let is_shown = |per: &BTreeMap<_, String>| per.get("user").zip(user).is_none_or(|(own, wanted)| own == wanted);
        let mut accounts = Vec::from_iter(
            status.limits.iter().filter(|used| used.name == name.as_str() && is_shown(&used.per)).cloned(),
        );
        if accounts.is_empty() && (arguments.has("-a") || arguments.has("-c")) {
            accounts.push(Default::default());
        }
        rows.extend(accounts.into_iter().map(|account| {
            let used = stated(&account.used);
            let figure = |(resource, max): (&Resource, &Amount)| {
                (
                    resource.clone(),
                    format!("{}/{}", resource.rounded(*used.get(resource).unwrap_or(&0)), resource.rounded(*max)),
                )
            };
            Account { name: name.to_string(), figures: limit.max.iter().map(figure).collect(), per: account.per }
        }));
    }
    if rows.is_empty() {
        eprintln!("No resource usage found.");
    }
    let usual = "name users queues hosts projects apps slots mem jobs other";
    Listing { command: "blimits", fields: LIMIT_FIELDS, usual }.print(&arguments, &rows, Vec::new())
}
