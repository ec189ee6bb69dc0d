//! Passes the compiler's version to the worker.

use std::{env, error::Error, process::Command};

fn main() -> Result<(), Box<dyn Error>> {
    let output = Command::new(env::var("RUSTC")?).arg("--version").output()?;
    let text = String::from_utf8(output.stdout)?;
    let version = text.split(' ').nth(1).ok_or("rustc gave no version")?;
    println!("cargo::rustc-env=RUSTC_VERSION={version}");
    Ok(())
}
