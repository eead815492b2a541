import { Button, Group, Modal, Text } from "@mantine/core";
import type { ReactNode } from "react";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";

interface Props {
  opened: boolean;
  title: string;
  /** What will happen, and whether it can be undone. */
  children: ReactNode;
  confirmLabel: string;
  danger?: boolean;
  loading?: boolean;
  onConfirm: () => void;
  onClose: () => void;
}

export function ConfirmDialog(props: Props) {
  const t = useMessages(common);
  return (
    <Modal opened={props.opened} onClose={props.onClose} title={props.title}>
      <Text component="div" size="sm">
        {props.children}
      </Text>
      <Group justify="flex-end" gap="xs" mt="lg">
        <Button variant="default" onClick={props.onClose} data-autofocus>
          {t.cancel}
        </Button>
        <Button
          color={props.danger ? "red" : undefined}
          loading={props.loading}
          onClick={() => props.onConfirm()}
        >
          {props.confirmLabel}
        </Button>
      </Group>
    </Modal>
  );
}
