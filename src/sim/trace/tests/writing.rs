//! Writes a job's records, in each format.

#[derive(Clone, Debug)]
pub struct Logged {
    pub id: u64,
    pub index: u32,
    pub user: String,
    pub name: String,
    pub requirement: String,
    pub dependency: String,
    /// Its submission, its start and its end.
    pub times: [u32; 3],
    /// With its slots on each.
    pub hosts: Vec<(&'static str, u32)>,
    pub status: u32,
}

pub fn job(id: u64, times: [u32; 3]) -> Logged {
    let (name, requirement, dependency) = Default::default();
    Logged { id, index: 0, user: "ann".into(), name, requirement, dependency, times, hosts: vec![("a", 1)], status: 64 }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

impl Logged {
    pub fn slots(&self) -> u32 {
        self.hosts.iter().map(|(_, slots)| slots).sum()
    }

    pub fn finish(&self) -> String {
        let (Self { id, index, status, times: [submit, start, end], .. }, slots) = (self, self.slots());
        let [user, name, requirement, dependency] = self.texts();
        let (hosts, usage) = (self.host_list(), "0 ".repeat(19));
        format!(
            "\"JOB_FINISH\" \"10.1\" {end} {id} 500 2 {slots} {submit} 0 0 {start} {user} \"Big_Mem\" {requirement} \
             {dependency} \"\" \"login\" \"cwd\" \"\" \"\" \"\" \"file\" 0 {hosts} {status} 1.0 {name} \
             \"echo \"\"hi\"\"\" {usage}\"\" \"chips\" 0 {slots} \"\" \"\" {index} 0 0 \"\" \"\" \"\"\n"
        )
    }

    /// With a memory limit of 1 GiB, a run limit of an hour and a priority of 70.
    pub fn submission(&self) -> String {
        let (Self { id, times: [submit, ..], .. }, slots) = (self, self.slots());
        let [user, name, requirement, dependency] = self.texts();
        format!(
            "\"JOB_NEW\" \"10.1\" {submit} {id} 500 2 {slots} {submit} 0 0 0 -1 0 {user} \
             -1 -1 -1 -1 -1 1048576 -1 -1 -1 3600 -1 \"\" 1.0 18 \"Big_Mem\" {requirement} \
             \"login\" \"cwd\" \"\" \"\" \"\" \"\" \"home\" \"file\" 0 {dependency} \"\" {name} \"true\" \
             1 \"from\" \"to\" 1 \"\" \"chips\" {slots} \"LINUX\" \"\" \"\" \"\" \"\" 0 0 \"\" \"\" \"\" 70\n"
        )
    }

    pub fn start(&self) -> String {
        let (Self { id, index, times: [_, start, _], .. }, hosts) = (self, self.host_list());
        format!("\"JOB_START\" \"10.1\" {start} {id} 4 0 0 1.0 {hosts} \"\" \"\" 0 \"\" {index}\n")
    }

    pub fn status(&self, status: u32) -> String {
        let Self { id, index, times: [.., end], .. } = self;
        let usage = if status == 192 { "0 ".into() } else { format!("1 {}", "7 ".repeat(19)) };
        format!("\"JOB_STATUS\" \"10.1\" {end} {id} {status} 0 0 0.5 {end} {usage}0 {index} 0\n")
    }

    pub fn run(&self) -> String {
        self.start() + &self.status(self.status)
    }

    pub fn events(&self) -> String {
        self.submission() + &self.run()
    }

    pub fn swf(&self) -> String {
        let (Self { id, times: [submit, start, end], .. }, slots) = (self, self.slots());
        let (wait, run, status) = (start - submit, end - start, u8::from(self.status == 64));
        format!("{id} {submit} {wait} {run} {slots} -1 -1 -1 -1 -1 {status} 1 1 -1 -1 -1 -1 -1\n")
    }

    fn texts(&self) -> [String; 4] {
        [&self.user, &self.name, &self.requirement, &self.dependency].map(|text| quoted(text))
    }

    /// The first host has an entry for each slot, and the others are in the short form.
    fn host_list(&self) -> String {
        let first = self.hosts.iter().take(1).flat_map(|(host, slots)| vec![quoted(host); *slots as usize]);
        let others = self.hosts.iter().skip(1).map(|(host, slots)| quoted(&format!("{slots}*{host}")));
        let entries = Vec::from_iter(first.chain(others));
        format!("{} {}", entries.len(), entries.join(" "))
    }
}
