//! `bouton serve`

use std::io::{self, ErrorKind, Write};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};

use bouton_front::{Refusal, Result};

use crate::failure::Exit;
use crate::output::{self, STRONG};
use crate::{interrupt, server};

/// Serve a web page to play, understand and explore the games
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  bouton serve\n  bouton serve --port 8080")]
pub struct Arguments {
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 1901)]
    port: u16,
    /// The IP address to listen on; 0.0.0.0 opens the page to everyone on your network
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
}

pub fn run(arguments: Arguments) -> Result<Exit> {
    let wanted = SocketAddr::new(arguments.host, arguments.port);
    let listener = TcpListener::bind(wanted).map_err(|error| cannot_listen(wanted, &error))?;
    let address = listener.local_addr().map_err(|error| cannot_listen(wanted, &error))?;
    interrupt::leave_with("\nStopped.\n");
    announce(address)?;
    let Err(error) = server::serve(listener);
    Err(Refusal::no_answer(format!("cannot start the server: {error}")))
}

fn announce(address: SocketAddr) -> io::Result<()> {
    let (mut out, port) = (output::stdout(), address.port());
    let shown = match address.ip().is_unspecified() {
        true => format!("localhost:{port}"),
        false => address.to_string(),
    };
    writeln!(out, "The page is at {STRONG}http://{shown}/{STRONG:#} (Ctrl-C stops it).")?;
    if !address.ip().is_loopback() {
        writeln!(out, "Anyone who can reach this machine's IP address on port {port} can use it.")?;
    }
    out.flush()
}

fn cannot_listen(address: SocketAddr, error: &io::Error) -> Refusal {
    match error.kind() {
        ErrorKind::AddrInUse => {
            Refusal::bad_input(format!("port {} is already in use", address.port()))
                .with_help("choose another with `--port N`; `--port 0` picks a free one")
        }
        kind => Refusal::bad_input(format!("cannot listen on {address}: {kind}")),
    }
}
