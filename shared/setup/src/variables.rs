//! Variables that agents share, named sets of them, and when each set is in force.

use std::collections::BTreeMap;

use domain::{
    account::Permission::*,
    receipt::Effect,
    variables::{Switch, Values, Variables},
};
use jiff::Timestamp;
use operations::{Code, Context, Method::*, NoInput, Problem, Registry, Result, check_version};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use store::Settings;

use crate::save::{check_size, check_values, save};

const MAX_BYTES: usize = 200_000;

pub fn register(registry: &mut Registry) {
    registry.read(
        Get("/variables"),
        SettingsRead,
        "The shared variables, the named sets and their switches",
        get_variables,
    );
    registry
        .write(
            Patch("/variables"),
            SettingsWrite,
            Effect::Variable,
            "Change some of them, at once",
            update_variables,
        )
        .risky();
}

pub type ValuesPatch = BTreeMap<String, Option<String>>;

pub fn patch(values: &mut Values, changes: ValuesPatch) {
    for (name, value) in changes {
        match value {
            Some(value) => values.insert(name.trim().into(), value.trim().into()),
            None => values.remove(name.trim()),
        };
    }
}

pub fn replace(stored: &mut Variables, mut new: Variables, now: Timestamp) -> Result<()> {
    check_values(&new.shared).map_err(|problem| problem.within("shared"))?;
    for (name, values) in &new.sets {
        if name.trim().is_empty() || name.len() > 80 {
            return Err(Problem::at(Code::Invalid, "sets", "a set's name must have 1 to 80 characters"));
        }
        check_values(values).map_err(|problem| problem.within(&format!("sets.{name}")))?;
    }
    // Of the switches that have happened, only the latest still says anything.
    new.switches.sort_by_key(|switch| switch.at);
    new.switches.drain(..new.switches.iter().rposition(|switch| switch.at <= now).unwrap_or(0));
    if let Some(name) = new
        .switches
        .iter()
        .filter_map(|switch| switch.set.as_ref())
        .find(|name| !new.sets.contains_key(*name))
    {
        let name = domain::text::clip(name, 80);
        return Err(Problem::at(
            Code::InUse,
            "switches",
            format!("a switch names the set `{name}`, which is not there"),
        ));
    }
    check_size(&new, MAX_BYTES)?;
    *stored = new;
    Ok(())
}

#[derive(Serialize, JsonSchema)]
struct VariablesView {
    version: u64,
    #[serde(flatten)]
    variables: Variables,
    active_set: Option<String>,
}

fn view(Settings { variables, .. }: &Settings, now: Timestamp) -> VariablesView {
    let active_set = variables.active_set(now).map(Into::into);
    VariablesView { version: variables.version(), variables: Variables::clone(variables), active_set }
}

async fn get_variables(context: Context, _: NoInput) -> Result<VariablesView> {
    Ok(view(context.settings()?, context.now))
}

/// Null removes a variable or a set. Those not named stay as they are.
#[derive(Deserialize, JsonSchema)]
struct UpdateVariables {
    version: u64,
    shared: Option<ValuesPatch>,
    sets: Option<BTreeMap<String, Option<ValuesPatch>>>,
    /// Replaces the whole schedule.
    #[schemars(length(max = 50))]
    switches: Option<Vec<NewSwitch>>,
}

#[derive(Deserialize, JsonSchema)]
struct NewSwitch {
    /// Now, if it is left out.
    at: Option<Timestamp>,
    /// Null goes back to no set.
    set: Option<String>,
}

async fn update_variables(context: Context, input: UpdateVariables) -> Result<VariablesView> {
    let mut settings = context.settings()?.clone();
    check_version(&settings.variables, input.version)?;
    let mut variables = Variables::clone(&settings.variables);
    patch(&mut variables.shared, input.shared.unwrap_or_default());
    for (name, changes) in input.sets.unwrap_or_default() {
        match changes {
            Some(changes) => patch(variables.sets.entry(name).or_default(), changes),
            None => _ = variables.sets.remove(&name),
        }
    }
    if let Some(switches) = input.switches {
        let at_its_time = |NewSwitch { at, set }| Switch { at: at.unwrap_or(context.now), set };
        variables.switches = switches.into_iter().map(at_its_time).collect();
    }
    replace(&mut settings.variables, variables, context.now)?;
    save(&context, &mut settings)?;
    Ok(view(&settings, context.now))
}
