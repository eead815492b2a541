use std::sync::Arc;

use anyhow::Result;
use platform::{aws, clock::SystemClock};
use store::{Store, Tables};

#[derive(clap::Args)]
pub struct Options {
    /// The stack's AccountsTable output
    #[arg(long, value_name = "NAME")]
    table: String,
    /// The stack's AppUrl output
    #[arg(long, value_name = "URL")]
    url: String,
}

/// The right to write to the accounts table is the proof of being the operator.
pub async fn run(options: Options) -> Result<()> {
    let config = aws::config().await;
    let tables = Tables { accounts: options.table, settings: String::new(), records: String::new() };
    let store = Store::on_aws(
        &config,
        tables,
        Arc::new(aws::Kms::new(&config, String::new())),
        Arc::new(SystemClock),
    );
    println!("{}", accounts::setup_link(&store, &options.url, jiff::Timestamp::now()).await?);
    Ok(())
}
