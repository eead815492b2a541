//! The platform on AWS: SQS, S3, KMS and the Lambda runtime.

mod kms;
pub mod lambda;
mod s3;
mod sqs;

use std::time::Duration;

use anyhow::{Context, Result};
pub use aws_config::SdkConfig;
use aws_config::timeout::TimeoutConfig;

pub use self::{kms::Kms, s3::S3, sqs::Sqs};

/// Short time-outs: a call that hangs is better retried than waited for.
pub async fn config() -> SdkConfig {
    let timeouts = TimeoutConfig::builder()
        .connect_timeout(Duration::from_secs(2))
        .operation_attempt_timeout(Duration::from_secs(5))
        .build();
    aws_config::from_env().timeout_config(timeouts).load().await
}

/// A setting that `template.yaml` gives each function.
pub fn setting(name: &str) -> Result<String> {
    std::env::var(name).with_context(|| format!("reading {name} from the environment"))
}
