//! The cases are data, in `cases/`. A language model wrote their texts and labels (they are model-labelled),
//! so they guard against regressions and do not measure real traffic.

use serde_json::Value;
use unicode_normalization::UnicodeNormalization;
use verify::{Evidence, Finding, check};

#[test]
fn claims() {
    run(include_str!("cases/claims.txt"));
}

#[test]
fn figures() {
    run(include_str!("cases/figures.txt"));
}

#[test]
fn fresh() {
    run(include_str!("cases/fresh.txt"));
}

#[test]
fn samples() {
    for line in include_str!("cases/samples.jsonl").lines() {
        let sample: Value = serde_json::from_str(line).unwrap();
        let receipts = sample["receipts"].as_array().unwrap().iter();
        let applied: Vec<&str> = receipts
            .filter(|receipt| receipt["outcome"] == "applied")
            .filter_map(|r| r["effect"].as_str())
            .collect();
        let findings = check(sample["text"].as_str().unwrap(), &Evidence { applied: &applied, sources: &[] });
        let unbacked = findings.iter().any(|finding| matches!(finding, Finding::UnbackedClaim { .. }));
        assert_eq!(sample["unbacked"], unbacked, "{line}\n{findings:?}");
    }
}

#[test]
fn findings_tell_the_exact_difference() {
    let draft = "Oi, {{nome}}! Agendei sua retirada. Fica **R$ 19,90**, pague em loja.com/pix.";
    let findings = check(draft, &Evidence { applied: &[], sources: &[] });
    assert_eq!(
        findings.iter().map(Finding::to_string).collect::<Vec<_>>(),
        [
            "The reply says \"Agendei sua retirada\", but no booking change was applied in this turn.",
            "The price \"R$ 19,90\" is in no source, nor a total of sourced prices in the reply.",
            "The link \"loja.com/pix\" is in no source.",
            "The placeholder \"{{nome}}\" was left unfilled.",
        ]
    );
}

#[test]
fn any_text_is_quoted_faithfully_and_is_its_own_source() {
    let mut rng = fastrand::Rng::with_seed(1);
    let cases = concat!(include_str!("cases/claims.txt"), include_str!("cases/figures.txt"));
    let words: Vec<&str> = cases.split_whitespace().collect();
    let oddities =
        ["İ", "\u{301}", "{{", "}}", "://", "R$", "99999999999999999999999", "mil", "\n", "’", ".", "_"];
    for _ in 0..3000 {
        let mut draft = String::new();
        for _ in 0..rng.usize(..30) {
            match rng.u8(..8) {
                0 => draft.push(rng.char(..)),
                1 => draft.push_str(rng.choice(oddities).unwrap()),
                2 => draft.push_str(rng.choice(&words).unwrap()),
                _ => draft.extend([" ", rng.choice(&words).unwrap(), " "]),
            }
        }
        let composed: String = draft.nfc().collect();
        for finding in check(&draft, &Evidence { applied: &[], sources: &[] }) {
            let quote = describe(&finding).1;
            assert!(!quote.is_empty() && composed.contains(quote), "{draft:?}: {finding:?}");
        }
        for finding in check(&draft, &Evidence { applied: &[], sources: &[&draft] }) {
            assert!(!["price", "link"].contains(&describe(&finding).0), "{draft:?}: {finding:?}");
        }
    }
}

/// A case is `expected findings | draft`. An `applied:` or `sources:` line sets the evidence for the cases
/// under it. A draft with claims must also pass once their effects are applied.
fn run(cases: &str) {
    let cases = cases.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let cases: Vec<String> = cases.map(|line| line.replace("\\n", "\n")).collect();
    let (mut applied, mut sources, mut wrong) = (Vec::new(), Vec::new(), Vec::new());
    for line in &cases {
        if let Some(effects) = line.strip_prefix("applied:") {
            applied = effects.split_whitespace().collect();
        } else if let Some(texts) = line.strip_prefix("sources:") {
            sources = texts.split(" && ").collect();
        } else {
            let (expected, draft) = line.split_once(" | ").unwrap();
            let expected: Vec<&str> = expected.split_whitespace().filter(|label| *label != "ok").collect();
            let findings = check(draft, &Evidence { applied: &applied, sources: &sources });
            let mut found: Vec<&str> = findings.iter().map(|finding| describe(finding).0).collect();
            found.dedup();
            let backed =
                check(draft, &Evidence { applied: &[&applied[..], &found].concat(), sources: &sources });
            if found != expected
                || backed.iter().any(|finding| matches!(finding, Finding::UnbackedClaim { .. }))
            {
                wrong.push(format!("{line:?} gave {found:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}

/// A finding's label in the case files, and its quote.
fn describe(finding: &Finding) -> (&str, &str) {
    match finding {
        Finding::UnbackedClaim { quote, effect } => (effect.as_deref().unwrap_or("done"), quote),
        Finding::UnsourcedPrice { quote } => ("price", quote),
        Finding::UnsourcedLink { quote } => ("link", quote),
        Finding::UnfilledPlaceholder { quote } => ("placeholder", quote),
    }
}
