//! The request loop.

use super::{
    Result,
    message::{Request, error_reply},
    session::{Load, Session},
    timing,
};
use std::{
    fs::File,
    io::{self, Write},
    os::fd::AsFd,
};

type Loader = fn(&str, &Load) -> Option<Box<dyn Session>>;

unsafe extern "C" {
    safe fn dup2(from: i32, to: i32) -> i32;
}

pub fn serve(loader: Loader) -> io::Result<()> {
    let mut replies = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    dup2(2, 1); // Redirect library output to stderr, so that it cannot corrupt a reply.
    let mut session = None;
    for line in io::stdin().lines() {
        let reply = answer(&Request::parse(&line?), &mut session, loader)
            .unwrap_or_else(|error| error_reply(&error.to_string()));
        replies.write_all((reply + "\n").as_bytes())?;
    }
    Ok(())
}

fn answer(
    request: &Request,
    session: &mut Option<Box<dyn Session>>,
    loader: Loader,
) -> Result<String> {
    let operation = || request.text("operation");
    match (request.text("request")?, session) {
        ("hello", _) => {
            let (cost, resolution) = timing::measure_clock();
            let runtime = env!("RUSTC_VERSION");
            Ok(format!(
                r#"{{"protocol":1,"runtime":"{runtime}","clock_cost_ns":{cost},"clock_resolution_ns":{resolution}}}"#
            ))
        }
        ("load", session) => {
            let load = Load {
                api: request.text("api")?,
                frees: request.text("gc")? == "included",
                count: request.number("count")?,
                values: request.text("values")?,
            };
            *session = Some(loader(request.text("library")?, &load).ok_or("no such library")?);
            Ok("{}".into())
        }
        ("encode", Some(session)) => session.encode(request.flag("hold")),
        ("decode", Some(session)) => {
            session.decode(request.text("data")?, request.flag("overwrite"))
        }
        ("time", Some(session)) => {
            let (samples, batch) = (request.number("samples")?, request.number("batch")?);
            let timed = session.operation(operation()?)?;
            let times = if request.flag("singly") {
                timed.time_singly(samples * batch)?
            } else {
                timed.time(samples, batch)?
            };
            Ok(format!(r#"{{"ns":{times:?}}}"#))
        }
        ("last", Some(session)) => session.operation(operation()?)?.last(),
        ("count", Some(session)) => {
            let calls = request.number("calls")?;
            let (bytes, allocations) = session.operation(operation()?)?.count(calls)?;
            Ok(format!(r#"{{"bytes":{bytes},"allocations":{allocations}}}"#))
        }
        (name, _) => Err(format!("unexpected request {name}").into()),
    }
}
