import { Button } from "@mantine/core";
import { useRouter, type ErrorComponentProps } from "@tanstack/react-router";
import { Compass, Lock, TriangleAlert } from "lucide-react";
import { ApiError, hasStatus } from "@/api/errors";
import { useMessages } from "@/i18n";
import { ButtonLink } from "./links";
import { messages } from "./messages";
import { EmptyState, ErrorState } from "./states";

export function NotFoundPage() {
  const t = useMessages(messages);
  return (
    <EmptyState
      order={1}
      icon={Compass}
      title={t.notFound}
      description={t.notFoundHint}
      action={<ButtonLink to="/">{t.goHome}</ButtonLink>}
    />
  );
}

export function ForbiddenPage() {
  const t = useMessages(messages);
  return (
    <EmptyState
      order={1}
      icon={Lock}
      color="gray"
      title={t.forbidden}
      description={t.forbiddenHint}
    />
  );
}

/** What a route shows when its loader or its component throws. */
export function CrashPage({ error }: ErrorComponentProps) {
  const t = useMessages(messages);
  const router = useRouter();
  // The client is already on its way to the sign-in page.
  if (hasStatus(error, 401)) return null;
  if (hasStatus(error, 404)) return <NotFoundPage />;
  if (error instanceof ApiError)
    return <ErrorState error={error} onRetry={() => router.invalidate()} />;
  return (
    <EmptyState
      order={1}
      icon={TriangleAlert}
      color="red"
      title={t.crash}
      description={t.crashHint}
      action={<Button onClick={() => location.reload()}>{t.reload}</Button>}
    />
  );
}
