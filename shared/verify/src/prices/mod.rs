//! Compares a draft's prices with those in the sources, by value, allowing totals that the draft shows.

mod amounts;
mod context;

use std::collections::HashSet;

use crate::Finding;
use crate::text::{self, Term};
use amounts::Amount;

pub fn unsourced(draft: &str, terms: &[Term], sources: &[String]) -> Vec<Finding> {
    let amounts = amounts::find(terms);
    let mut prices = stated_prices(&amounts);
    if prices.is_empty() {
        return Vec::new();
    }
    let mut sourced = HashSet::new();
    for source in sources {
        sourced.extend(amounts::find(&text::read(source)).iter().filter_map(Amount::sourced_price));
    }
    for price in &mut prices {
        price.is_backed = sourced.contains(&price.amount.cents) || is_multiple(price, &sourced);
    }
    for at in 0..prices.len() {
        prices[at].is_backed = prices[at].is_backed || is_sum(&prices, at);
    }
    let unbacked = prices.iter().filter(|price| !price.is_backed);
    unbacked.map(|price| Finding::UnsourcedPrice { quote: text::quote(draft, price.amount.terms) }).collect()
}

/// How many amounts before a price may hold its quantity.
const QUANTITY_REACH: usize = 4;
/// A total may pick freely among this many prices; a longer list must be added in order.
const FREE_ADDENDS: usize = 5;
const LONGEST_LIST: usize = 40;

struct Price<'a> {
    amount: &'a Amount<'a>,
    /// Stated nearby, in hundredths.
    quantities: Vec<u64>,
    /// The quantity right before it, as in "2 bolos de R$ 42".
    own_quantity: Option<u64>,
    is_backed: bool,
}

fn stated_prices<'a>(amounts: &'a [Amount<'a>]) -> Vec<Price<'a>> {
    let quantity = |amount: &Amount<'_>| amount.quantity().filter(|_| amount.stated_price().is_none());
    let stated = amounts.iter().enumerate().filter(|(_, amount)| amount.stated_price().is_some());
    stated
        .map(|(at, amount)| {
            let earlier = text::last(&amounts[..at], QUANTITY_REACH);
            let quantities = earlier.iter().chain(amounts.get(at + 1)).filter_map(quantity).collect();
            Price { amount, quantities, own_quantity: earlier.last().and_then(quantity), is_backed: false }
        })
        .collect()
}

fn is_multiple(price: &Price<'_>, sourced: &HashSet<u64>) -> bool {
    let total = price.amount.cents.saturating_mul(100);
    price
        .quantities
        .iter()
        .any(|&quantity| total.is_multiple_of(quantity) && sourced.contains(&(total / quantity)))
}

/// Only an amount presented as a total may be a sum: in a menu, many wrong prices are sums by chance.
fn is_sum(prices: &[Price<'_>], at: usize) -> bool {
    let total = prices[at].amount;
    let earlier = text::last(&prices[..at], LONGEST_LIST).iter().rev();
    let later = text::first(&prices[at + 1..], LONGEST_LIST).iter();
    total.is_called_a_total() && (adds_up(total.cents, earlier) || adds_up(total.cents, later))
}

fn adds_up<'a>(total: u64, nearest_first: impl Iterator<Item = &'a Price<'a>>) -> bool {
    let addends: Vec<[u64; 2]> = nearest_first
        .filter(|price| price.is_backed)
        .map(|price| {
            let cents = price.amount.cents;
            [cents, cents.saturating_mul(price.own_quantity.unwrap_or(100)) / 100]
        })
        .collect();
    let in_order = |reading: usize| {
        addends.iter().scan(0u64, move |sum, addend| {
            *sum = sum.saturating_add(addend[reading]);
            Some(*sum)
        })
    };
    in_order(0).chain(in_order(1)).any(|sum| sum == total)
        || total > 0 && can_pick(total, text::first(&addends, FREE_ADDENDS))
}

fn can_pick(total: u64, addends: &[[u64; 2]]) -> bool {
    let Some(([each, all], rest)) = addends.split_first() else { return total == 0 };
    [0, *each, *all].iter().filter_map(|&part| total.checked_sub(part)).any(|left| can_pick(left, rest))
}
