//! The `bouton` command.

fn main() -> std::process::ExitCode {
    bouton_command::main(std::env::args_os()).into()
}
