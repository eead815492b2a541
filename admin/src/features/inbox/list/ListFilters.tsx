import { Checkbox, Group, NativeSelect, UnstyledButton } from "@mantine/core";
import { useMessages } from "@/i18n";
import { messages } from "../messages";
import { useConversations, useNamed } from "../queries";
import { views } from "../routes";
import { useInboxSearch } from "../search";
import classes from "./List.module.css";

export function ListFilters() {
  const t = useMessages(messages);
  const [search, change] = useInboxSearch();
  const channels = useChannelOptions(search.channel);
  return (
    <>
      <div className={classes.views} role="group" aria-label={t.show}>
        {views.map((view) => (
          <UnstyledButton
            key={view}
            aria-pressed={view === (search.view ?? "all")}
            onClick={() => change({ view: view === "all" ? undefined : view })}
          >
            {t.views[view]}
          </UnstyledButton>
        ))}
      </div>
      <Group justify="space-between" wrap="nowrap" mih={30}>
        <Checkbox
          size="xs"
          flex="none"
          label={t.unreadOnly}
          checked={search.unread ?? false}
          onChange={(event) => change({ unread: event.currentTarget.checked || undefined })}
        />
        {(channels.length > 1 || search.channel) && (
          <NativeSelect
            size="xs"
            aria-label={t.channel}
            data={[{ value: "", label: t.allChannels }, ...channels]}
            value={search.channel ?? ""}
            onChange={(event) => change({ channel: event.currentTarget.value || undefined })}
          />
        )}
      </Group>
    </>
  );
}

/** Staff may not list channels, so the latest conversations supply them too. */
function useChannelOptions(selected: string | undefined) {
  const listed = useNamed("channels").all ?? [];
  const seen = useConversations({}).data?.map(({ channel }) => channel) ?? [];
  const names = new Map([...listed, ...seen].map(({ slug, name }) => [slug, name]));
  if (selected && !names.has(selected)) names.set(selected, selected);
  return [...names].map(([value, label]) => ({ value, label }));
}
