//! What an operator can do to any account.

use domain::{account::User, receipt::Effect};
use operations::{Access::Operator, Code, Context, Done, Method::Post, Problem, Registry, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use store::Stored;

use crate::{
    links::{self, IssuedLink},
    passwords::{Email, find_user},
};

pub fn register(registry: &mut Registry) {
    registry
        .write(
            Post("/accounts/reset-link"),
            Operator,
            Effect::Access,
            "Make a one-time link to set anyone's password",
            create_account_reset_link,
        )
        .risky()
        .reveals_secret();
    registry
        .write(
            Post("/accounts/revoke-operator"),
            Operator,
            Effect::Access,
            "Take away another operator's rights",
            revoke_operator,
        )
        .risky();
}

#[derive(Deserialize, JsonSchema)]
struct OneAccount {
    email: Email,
}

impl OneAccount {
    async fn find(&self, context: &Context) -> Result<Stored<User>> {
        let email = self.email.normalised()?;
        context.about(&email);
        let user =
            find_user(context, &email).await?.ok_or_else(|| Problem::not_found("account").within("email"))?;
        if user.id == context.user()?.id {
            return Err(Problem::at(
                Code::Forbidden,
                "email",
                "this is your own account; ask another operator",
            ));
        }
        Ok(user)
    }
}

async fn create_account_reset_link(context: Context, account: OneAccount) -> Result<IssuedLink> {
    links::issue_reset(&context, &account.find(&context).await?)
}

/// Their roles in tenants stay.
async fn revoke_operator(context: Context, account: OneAccount) -> Result<Done> {
    let mut user = account.find(&context).await?;
    user.operator = false;
    context.stage(|write| write.save(&mut user));
    Ok(Done {})
}
