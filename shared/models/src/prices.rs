//! List prices, from `prices.json`.

use std::{collections::HashMap, sync::LazyLock};

use domain::trace::Usage;
use serde::Deserialize;

#[derive(Deserialize)]
struct Prices {
    models: HashMap<String, Usage>,
}

static PRICES: LazyLock<Prices> =
    LazyLock::new(|| serde_json::from_str(include_str!("../prices.json")).expect("a test reads the prices"));

/// In millionths of a US dollar. `None` if the model's price is unknown, which is not the same as free.
pub fn cost(model: &str, usage: Usage) -> Option<u64> {
    let price = PRICES.models.get(model)?;
    let amounts = [
        (usage.input, price.input),
        (usage.cache_read, price.cache_read),
        (usage.cache_write, price.cache_write),
        (usage.output, price.output),
    ];
    Some(
        amounts
            .iter()
            .fold(0, |sum: u64, (tokens, price)| sum.saturating_add(tokens.saturating_mul(*price)))
            .div_ceil(1000),
    )
}
