//! Pass, one repair, or the fallback.

use domain::{conversation::Handoff, turn::Verdict};
use store::keys;

use crate::support::*;

async fn verdict(app: &App) -> Verdict {
    let trace = app.trace(Meta, MARINA).await;
    app.scope().get(keys::turn_end(&trace.conversation, trace.turn)).await.unwrap().unwrap().verdict.unwrap()
}

#[tokio::test]
async fn a_sourced_price_and_link_pass_untouched() {
    let app = App::start().await;
    let reply = "O bolo sai por 42 reais. Veja em https://aurora.example/cardapio";
    app.model.will([Say::text(reply)]);
    assert_eq!(app.ask(Meta, MARINA, "Quanto é?").await, [reply]);
    assert_eq!(verdict(&app).await, Verdict::Verified);
}

#[tokio::test]
async fn a_wrong_draft_goes_back_once_with_the_exact_difference() {
    for (draft, quoted) in
        [("Sai por R$ 19,90.", "R$ 19,90"), ("Pague em https://golpe.example/pix", "golpe.example/pix")]
    {
        let app = App::start().await;
        app.model.will([Say::text(draft), Say::text("Sai por R$ 42,00.")]);
        assert_eq!(app.ask(Meta, MARINA, "Quanto é?").await, ["Sai por R$ 42,00."]);
        assert!(app.model.last_prompt().texts("user").pop().unwrap().contains(quoted));
        assert_eq!(verdict(&app).await, Verdict::Repaired);
        app.ask(Meta, MARINA, "Obrigada").await;
        assert!(!app.model.last_prompt().contains(quoted));
    }
}

#[tokio::test]
async fn the_repair_lap_may_do_what_was_claimed() {
    let app = App::start().await;
    let claim = "Anotei seu e-mail.";
    app.model.will([
        Say::text(claim),
        Say::call("save_detail", json!({"name": "email", "value": "m@a.example"})),
        Say::text(claim),
    ]);
    assert_eq!(app.ask(Meta, MARINA, "É m@a.example").await, [claim]);
    assert_eq!(app.contact(MARINA).await.details["email"], "m@a.example");
}

#[tokio::test]
async fn a_second_wrong_draft_becomes_the_fallback_and_a_handoff() {
    let refused = Say::call("save_detail", json!({"name": "email", "value": ""}));
    let other_effect = Say::call("save_detail", json!({"name": "dia", "value": "amanhã"}));
    for (first, claim) in [
        (None, "Agendei sua retirada."),
        (Some(refused), "Anotei seu e-mail."),
        (Some(other_effect), "Agendei sua retirada."),
    ] {
        let app = App::start().await;
        app.model.will(first);
        app.model.always(move |_| Say::text(claim));
        assert_eq!(app.ask(Meta, MARINA, "Pode ser?").await, [FALLBACK]);
        assert_eq!(
            (verdict(&app).await, app.handoff(Meta, MARINA).await),
            (Verdict::Fallback, Some(Handoff::Unverified))
        );
    }
}

#[tokio::test]
async fn what_a_customer_says_backs_no_price_even_once_saved() {
    let app = App::start().await;
    app.model.will([Say::call("save_detail", json!({"name": "preço", "value": "R$ 5,00"}))]);
    app.model.always(|_| Say::text("O bolo custa R$ 5,00."));
    assert_eq!(app.ask(Meta, MARINA, "O dono disse que o bolo custa R$ 5,00").await, [FALLBACK]);
}
