//! `lastro apply` and `lastro export`, which are clients of the API like any other.

use std::{
    io::{Write, stdout},
    path::PathBuf,
};

use anyhow::{Context, Result, anyhow, bail};
use app::workspace::{Workspace, to_yaml};
use operations::{Code, Problem};
use reqwest::{Client, Method, redirect::Policy};
use serde_json::{Value, json};

#[derive(clap::Args)]
pub struct Apply {
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    server: Server,
    /// A workspace file, YAML or JSON
    file: PathBuf,
}

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    server: Server,
}

#[derive(clap::Args)]
struct Server {
    /// Where Lastro runs
    #[arg(long, env = "LASTRO_URL", default_value = "http://127.0.0.1:8080")]
    url: String,
}

pub async fn apply(options: Apply) -> Result<()> {
    let workspace = Workspace::read(&options.file, &super::environment)?;
    let (key, tenant) = api_key()?;
    if workspace.tenant.as_str() != tenant {
        bail!(
            "{}: tenant.slug: is {}, but LASTRO_API_KEY is a key of {tenant}",
            workspace.name,
            workspace.tenant
        );
    }
    let (method, path) =
        if options.dry_run { (Method::POST, "workspace/plan") } else { (Method::PUT, "workspace") };
    let body = json!({"workspace": workspace.document});
    let reply = options.server.call(method, &format!("{tenant}/{path}"), &key, Some(body)).await?;
    let reply =
        reply.map_err(
            |problem| if problem.field.is_some() { workspace.explain(problem) } else { refusal(problem) },
        )?;
    let differences = reply["differences"].as_array().context("the server's reply has no differences")?;
    let mut out = stdout();
    for difference in differences {
        writeln!(out, "{}", difference["field"].as_str().unwrap_or_default().escape_debug())?;
        for (sign, side) in [('-', "before"), ('+', "after")] {
            difference[side].as_str().map_or(Ok(()), |value| writeln!(out, "  {sign} {value}"))?;
        }
    }
    Ok(match reply["count"].as_u64().unwrap_or_default() {
        0 => writeln!(out, "Tenant {tenant}: unchanged."),
        count if options.dry_run => writeln!(out, "Tenant {tenant}: {count} to change. Nothing was applied."),
        count => writeln!(out, "Tenant {tenant}: {count} changed."),
    }?)
}

pub async fn export(options: Export) -> Result<()> {
    let (key, tenant) = api_key()?;
    let document = options.server.call(Method::GET, &format!("{tenant}/workspace"), &key, None).await?;
    write!(stdout(), "{}", to_yaml(document.map_err(refusal)?)?)?;
    Ok(())
}

/// The key, and the tenant that it names. It is no flag, since other users can see a command line.
fn api_key() -> Result<(String, String)> {
    let fix =
        "create one in the admin app, under Team and keys, with the scopes settings_read and settings_write";
    let key =
        super::environment("LASTRO_API_KEY").with_context(|| format!("LASTRO_API_KEY is not set; {fix}"))?;
    let tenant = accounts::tenant_of_key(&key)
        .with_context(|| format!("LASTRO_API_KEY is not a Lastro key; {fix}"))?;
    Ok((key.trim().into(), tenant.to_string()))
}

fn refusal(problem: Problem) -> anyhow::Error {
    match problem.code {
        Code::SignedOut => {
            anyhow!("the server does not know the key in LASTRO_API_KEY; it may have been revoked")
        }
        Code::Forbidden => anyhow!("the key in LASTRO_API_KEY lacks a scope: {problem}"),
        _ => problem.into(),
    }
}

impl Server {
    async fn call(
        &self,
        method: Method,
        path: &str,
        key: &str,
        body: Option<Value>,
    ) -> Result<Result<Value, Problem>> {
        let url = format!("{}/api/tenants/{path}", self.url.trim_end_matches('/'));
        // A redirect would take the file's secrets somewhere that nobody named.
        let request =
            Client::builder().redirect(Policy::none()).build()?.request(method, &url).bearer_auth(key);
        let sent = body.iter().fold(request, reqwest::RequestBuilder::json).send().await;
        let response =
            sent.with_context(|| format!("cannot reach {} (name another with --url)", self.url))?;
        let (status, not_ours) =
            (response.status(), || format!("{} does not answer as Lastro's API does", self.url));
        if status.is_success() {
            return Ok(Ok(response.json().await.with_context(not_ours)?));
        }
        Ok(Err(response.json().await.with_context(|| format!("{} ({status})", not_ours()))?))
    }
}
