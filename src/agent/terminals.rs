//! Login sessions, from the pseudo-terminals in `/dev/pts`.

use std::{
    fs,
    io::ErrorKind,
    path::Path,
    time::{Duration, SystemTime},
};

#[derive(Debug)]
pub struct Terminals {
    pub count: usize,
    /// The time since the last input on any of them.
    pub idle: Option<Duration>,
}

pub fn read(pts: &Path, now: SystemTime) -> anyhow::Result<Terminals> {
    let mut last_inputs = Vec::new();
    for entry in fs::read_dir(pts)? {
        let entry = entry?;
        // Terminals are numbered; `ptmx` only makes them.
        if !entry.file_name().as_encoded_bytes().iter().all(u8::is_ascii_digit) {
            continue;
        }
        match entry.metadata() {
            // Input moves a terminal's access time; output moves only its modification time.
            Ok(terminal) => last_inputs.push(terminal.accessed()?),
            // Its user has just logged out.
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
    }
    let idle = last_inputs.iter().max().map(|input| now.duration_since(*input).unwrap_or_default());
    Ok(Terminals { count: last_inputs.len(), idle })
}
