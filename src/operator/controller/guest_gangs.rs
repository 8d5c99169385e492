//! Other people's pods that form a gang by label.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use indexmap::IndexSet;

use super::{Controller, pods::PodEntry};
use crate::model::{
    names::Namespace,
    task::{Request, RequestId, TaskId, Uid},
    wait::Wait,
};

pub type GangName = (Namespace, Arc<str>);

#[derive(Default)]
pub struct GuestGangs {
    by_name: HashMap<GangName, Gang>,
    pub dirty: IndexSet<GangName>,
}

#[derive(Default)]
struct Gang {
    /// Those that have not ended.
    members: HashSet<Uid>,
    request: Option<RequestId>,
    /// The scheduler's last word on that request.
    wait: Option<Wait>,
}

impl GuestGangs {
    /// Notes a change to a pod, which is now in `gang` or in none.
    fn file(&mut self, pod: &mut PodEntry, gang: Option<GangName>) {
        if let Some(name) = std::mem::replace(&mut pod.gang, gang.clone()) {
            self.by_name.entry(name.clone()).or_default().members.remove(&pod.facts.uid);
            self.dirty.insert(name);
        }
        if let Some(name) = gang {
            self.by_name.entry(name.clone()).or_default().members.insert(pod.facts.uid);
            self.dirty.insert(name);
        }
    }

    pub fn members_of(&self, name: &GangName) -> Vec<Uid> {
        self.by_name.get(name).into_iter().flat_map(|gang| &gang.members).copied().collect()
    }

    pub fn request_of(&self, name: &GangName) -> Option<RequestId> {
        self.by_name.get(name)?.request
    }
}

impl Controller {
    pub(super) fn set_gang(&mut self, pod: &mut PodEntry, gang: Option<GangName>) {
        if pod.gang != gang {
            // A gang's request goes by the id of its first pod, as that pod's own would.
            let own = RequestId::Task(TaskId::lone(pod.facts.uid));
            self.scheduler.withdraw(own);
            let former = pod.gang.as_ref().and_then(|name| self.guest_gangs.by_name.get_mut(name));
            if let Some(former) = former.filter(|former| former.request == Some(own)) {
                (former.request, former.wait) = (None, None);
            }
        }
        self.guest_gangs.file(pod, gang);
    }

    pub(super) fn reconcile_gang(&mut self, name: &GangName) {
        let Some(mut gang) = self.guest_gangs.by_name.remove(name) else { return };
        let members = || gang.members.iter().filter_map(|uid| self.pods.get(uid));
        let placed = members().filter(|pod| pod.guest().is_none_or(|guest| guest.host.is_some())).count();
        let hostless = members().filter_map(|pod| Some((pod, pod.guest().filter(|guest| guest.host.is_none())?)));
        let mut waiting: Vec<_> = hostless.filter_map(|(pod, guest)| Some((&**pod, guest.request.as_ref()?))).collect();
        waiting.sort_by_key(|(_, request)| request.arrival);
        let (wanted, uids) =
            (joint_request(name, placed, &waiting), waiting.iter().map(|(pod, _)| pod.facts.uid).collect::<Vec<_>>());

        let id = wanted.iter().flatten().map(|request| RequestId::Task(request.tasks[0])).next();
        if let Some(earlier) = std::mem::replace(&mut gang.request, id).filter(|earlier| Some(*earlier) != id) {
            self.scheduler.withdraw(earlier);
            gang.wait = None;
        }
        let wait = match (wanted, id) {
            (Some(Ok(request)), Some(id)) => {
                self.scheduler.submit(id, request);
                gang.wait.clone()
            }
            (wanted, _) => wanted.and_then(Result::err),
        };
        for (uid, wait) in uids.into_iter().zip(wait.iter().cycle()) {
            self.show_pod_wait(uid, wait.clone());
        }
        if !gang.members.is_empty() {
            self.guest_gangs.by_name.insert(name.clone(), gang);
        }
    }

    /// Takes the scheduler's word on the request that starts with a guest.
    pub(super) fn show_guest_wait(&mut self, task: TaskId, wait: Wait) {
        let Some(name) = self.pods.get(&task.run.job).and_then(|pod| pod.gang.clone()) else {
            return self.show_pod_wait(task.run.job, wait);
        };
        if let Some(gang) = self.guest_gangs.by_name.get_mut(&name).filter(|gang| gang.wait.as_ref() != Some(&wait)) {
            gang.wait = Some(wait);
            self.guest_gangs.dirty.insert(name);
        }
    }
}

/// What the gang asks for next: all that it lacks of its size, and after that one pod at a time.
fn joint_request(
    (_, name): &GangName,
    placed: usize,
    waiting: &[(&PodEntry, &Request)],
) -> Option<Result<Request, Wait>> {
    let size_of = |pod: &PodEntry| pod.facts.batch.as_ref()?.gang.as_ref()?.size.clone().ok();
    let ((pod, first), others) = waiting.split_first()?;
    let size = size_of(pod)?;
    if others.iter().any(|(pod, other)| size_of(pod) != Some(size) || other.demand.queue != first.demand.queue) {
        return Some(Err(Wait::BadGang(format!("the pods of gang {name} differ in their queue or gang-size").into())));
    }
    let lacking = (size as usize).saturating_sub(placed);
    let Some(group) = waiting.get(..lacking.max(1)) else {
        return Some(Err(Wait::GangIncomplete { gang: name.clone(), size }));
    };
    // Only a request's first pod can be a master.
    let mut group: Vec<_> = group.iter().map(|(_, request)| *request).collect();
    group.sort_by_key(|request| !request.demand.is_master());
    Some(Ok(Request {
        demand: group[0].demand.clone().for_pods(group.iter().map(|request| request.demand.shape.clone())),
        tasks: group.iter().flat_map(|request| request.tasks.clone()).collect(),
        urgent: placed > 0 && lacking > 0,
        ..Request::clone(first)
    }))
}
