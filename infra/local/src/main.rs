use std::process::ExitCode;

use clap::{Parser, Subcommand};
use lastro::commands::{chat, provision, serve};

#[derive(Parser)]
#[command(version, about, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Options,
}

#[derive(Subcommand)]
enum Command {
    /// Run the whole product in this process (the default)
    Serve(serve::Options),
    /// Talk to an agent of a running `lastro serve`, through its simulator channel
    Chat(chat::Options),
    /// Store workspace files in a stack on AWS
    Provision(provision::Options),
}

#[tokio::main]
async fn main() -> ExitCode {
    let cli = Cli::parse();
    platform::logging::init_readable();
    let outcome = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(options) => serve::run(options).await,
        Command::Chat(options) => chat::run(options).await,
        Command::Provision(options) => provision::run(options).await,
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
