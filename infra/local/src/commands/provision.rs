use std::{path::PathBuf, sync::Arc};

use anyhow::Result;
use platform::{aws, clock::SystemClock, guard::Guard};
use store::{Store, Tables};

#[derive(clap::Args)]
pub struct Options {
    /// The stack's SettingsTable output
    #[arg(long, value_name = "NAME")]
    table: String,
    /// The stack's SecretsKeyArn output
    #[arg(long, value_name = "ARN")]
    key: String,
    /// A private host that the files may name, as in the stack's AllowedHosts
    #[arg(long, value_name = "HOST")]
    allow_host: Vec<String>,
    /// Workspace files, one per tenant
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub async fn run(options: Options) -> Result<()> {
    let config = aws::config().await;
    let tables = Tables { settings: options.table, records: String::new() };
    let store =
        Store::on_aws(&config, tables, Arc::new(aws::Kms::new(&config, options.key)), Arc::new(SystemClock));
    super::apply_files(&store, &Guard::allowing(&options.allow_host)?, &options.files).await.map(drop)
}
