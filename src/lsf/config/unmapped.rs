//! Why a key or a section has no mapping.

pub fn reason(key: &str) -> &'static str {
    match key {
        "NICE" | "CPULIMIT" | "FILELIMIT" | "DATALIMIT" | "STACKLIMIT" | "CORELIMIT" | "PROCESSLIMIT"
        | "THREADLIMIT" => "Sluice sets no nice value or ulimit",
        "SWAPLIMIT" | "SWP" => "pods have no swap",
        "PJOB_LIMIT" | "JL/P" | "SLOTS_PER_PROCESSOR" => "a slot is a CPU, so there is no limit for each processor",
        "PRE_EXEC" | "POST_EXEC" | "JOB_STARTER" => "only a job states commands; see an application profile's shell",
        "ADMINISTRATORS" | "GROUP_ADMIN" | "CLUSTERADMINS" => "Kubernetes' roles say who administers",
        "R15S" | "R1M" | "R15M" | "UT" | "PG" | "IO" | "LS" | "IT" | "TMP" | "MEM" => {
            "only the thresholds of lsb.hosts and lsb.queues hold back jobs"
        }
        "LSB_CONFDIR" | "LSF_CONFDIR" => "only this folder and its lsbatch/CLUSTER/configdir are read",
        "EXCLUSIVE" => "every queue takes exclusive jobs",
        "INTERACTIVE" => "a queue does not tell interactive jobs from others",
        "STOP_COND" | "RESUME_COND" => "only load thresholds suspend and resume jobs",
        "FAIRSHARE_QUEUES" | "DISPATCH_ORDER" | "HOSTPARTITION" => {
            "fair share does not span queues, so a queue with no FAIRSHARE goes by job priority, then arrival"
        }
        "MBD_SLEEP_TIME"
        | "SBD_SLEEP_TIME"
        | "JOB_SCHEDULING_INTERVAL"
        | "JOB_ACCEPT_INTERVAL"
        | "NEW_JOB_SCHED_DELAY" => "Sluice schedules when something changes, not at intervals",
        "RESOURCE" | "HOSTTYPE" | "HOSTMODEL" => "labels and licences need no declaration, and CPUs have no factor",
        _ if key.starts_with("RC_") => "hosts are not borrowed from clouds; that is for a node autoscaler",
        _ => "Sluice has no such setting",
    }
}
