//! The log of pipeline events, and the daily figures made from it.

use domain::{
    account::Permission::SettingsRead,
    ids::{AgentId, ConversationId},
    log::{EventName, Level, LogEvent},
};
use jiff::{ToSpan, civil::Date};
use operations::{Context, Method::Get, Page, Paging, Registry, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::lists;

/// The events since the last roll-up that one request will read.
const UNROLLED_PAGES: usize = 4;

pub fn register(registry: &mut Registry) {
    registry.read(
        Get("/logs"),
        SettingsRead,
        "List pipeline events of the last 30 days, newest first",
        list_logs,
    );
    registry.read(
        Get("/figures"),
        SettingsRead,
        "Daily volume, reply time and handoffs, without test chats",
        get_figures,
    );
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    /// This level and above.
    level: Option<Level>,
    name: Option<EventName>,
    agent: Option<AgentId>,
    conversation: Option<ConversationId>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize, JsonSchema)]
struct LogEntry {
    level: Level,
    #[serde(flatten)]
    event: LogEvent,
}

async fn list_logs(context: Context, filter: Filter) -> Result<Page<LogEntry>> {
    let level = filter.level.max(filter.name.map(EventName::level)).unwrap_or(Level::Info);
    let matches = |event: &LogEvent| {
        event.name.level() >= level
            && filter.name.is_none_or(|name| name == event.name)
            && (filter.agent.is_none() || filter.agent == event.agent)
    };
    let page = filter
        .paging
        .search(context.scope(), &lists::events(filter.conversation.as_ref(), level), matches)
        .await?;
    Ok(page.map(|event| LogEntry { level: event.name.level(), event: event.into_inner() }))
}

#[derive(Deserialize, JsonSchema)]
struct Period {
    /// Ending today, in the tenant's zone. 14 if it is left out.
    #[schemars(range(min = 1, max = 120))]
    days: Option<u8>,
}

#[derive(Serialize, JsonSchema)]
struct Figures {
    /// Oldest first, with no gaps.
    days: Vec<DayFigures>,
}

#[derive(Serialize, JsonSchema)]
struct DayFigures {
    date: Date,
    /// Contacts' messages that wanted an answer.
    received: u64,
    /// Agents' replies, each counted once however many bubbles it had.
    replies: u64,
    handoffs: u64,
    /// From the contact's last message to the first bubble.
    average_reply_millis: Option<u64>,
}

async fn get_figures(context: Context, period: Period) -> Result<Figures> {
    let zone = &context.settings()?.profile.timezone;
    let rollup = context.scope().figures(zone, UNROLLED_PAGES).await?;
    let dates =
        zone.to_datetime(context.now).date().series((-1).days()).take(period.days.unwrap_or(14).into());
    let mut days: Vec<_> = dates
        .map(|date| {
            let day = rollup.days.get(&date).copied().unwrap_or_default();
            let average_reply_millis = day.reply_millis.checked_div(day.replies);
            DayFigures {
                date,
                received: day.received,
                replies: day.replies,
                handoffs: day.handoffs,
                average_reply_millis,
            }
        })
        .collect();
    days.reverse();
    Ok(Figures { days })
}
