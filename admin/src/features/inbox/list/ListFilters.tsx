import { Checkbox, Group, NativeSelect, UnstyledButton } from "@mantine/core";
import { useMessages } from "@/i18n";
import { messages } from "../messages";
import { useChannelNames } from "../queries";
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

function useChannelOptions(selected: string | undefined) {
  const names = useChannelNames();
  // A removed channel still has conversations.
  if (selected && !names.has(selected)) names.set(selected, selected);
  return [...names].map(([value, label]) => ({ value, label }));
}
