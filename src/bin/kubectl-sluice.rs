//! `kubectl sluice`: the `sluice` beside this file, under the name that kubectl looks for.

use std::{
    env,
    os::unix::process::CommandExt,
    process::{Command, ExitCode},
};

fn main() -> ExitCode {
    let error = env::current_exe().map_or_else(
        |error| error,
        |own| Command::new(own.with_file_name("sluice")).arg0("kubectl-sluice").args(env::args_os().skip(1)).exec(),
    );
    eprintln!("kubectl-sluice: cannot run sluice, which must be in the same directory: {error}");
    ExitCode::FAILURE
}
