//! lsb.reasons: a site's own texts for why a job waits.

use std::collections::BTreeMap;

use super::record::Record;
use crate::model::reason::Reason;

const LONGEST_TEXT: usize = 400;

pub fn texts(records: &[Record]) -> BTreeMap<Reason, String> {
    let mut texts = BTreeMap::new();
    for record in records {
        let (ids, message) = match (record.get("REASON_ID"), record.get("MESSAGE")) {
            (Some(ids), Some(message)) => (ids, message),
            (ids, message) => {
                ids.or(message).inspect(|half| half.leave_out("it takes both REASON_ID and MESSAGE"));
                continue;
            }
        };
        let text = String::from_iter(message.value.chars().take(LONGEST_TEXT));
        if text != message.value {
            message.note(format!("it is cut to {LONGEST_TEXT} characters"));
        }
        for id in ids.words() {
            match id.parse().ok().and_then(reason) {
                None => ids.note(format!("{id} is left out: Sluice has no such reason")),
                Some(reason) if *texts.entry(reason).or_insert_with(|| text.clone()) != text => {
                    ids.note(format!("{id} is left out: {reason} has a text already"));
                }
                Some(reason) => ids.note(format!("{id} becomes {reason}, which may cover more")),
            }
        }
    }
    texts
}

fn reason(id: u32) -> Option<Reason> {
    Some(match id {
        2 => Reason::StartTime,
        3 | 4 => Reason::Dependency,
        38 => Reason::ArrayLimit,
        301 => Reason::QueueInactive,
        302 | 315 | 1304 => Reason::Window,
        303 | 314 | 3501..3801 => Reason::QueueLimit,
        304 | 601 | 602 | 1307 | 1309 | 3201..3501 | 3801..4701 => Reason::PolicyLimit,
        311 => Reason::Requeued,
        607 | 610 => Reason::SuspendedByUser,
        1001 | 1310 | 1311 | 1318 => Reason::NoHostFits,
        312 | 1002 | 1303 | 1305 | 1320 | 1322 | 2601..2901 => Reason::HostsFull,
        1315 | 2001..2301 => Reason::HostsBusy,
        _ => return None,
    })
}
