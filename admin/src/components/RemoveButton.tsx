import { Button } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import type { QueryKey } from "@tanstack/react-query";
import { useApiMutation } from "@/api/mutation";
import { ConfirmDialog } from "./ConfirmDialog";

interface Props {
  label: string;
  question: string;
  consequence: string;
  remove: () => Promise<unknown>;
  invalidate: QueryKey;
}

/** A row's destructive action, which asks first. */
export function RemoveButton({ label, question, consequence, remove, invalidate }: Props) {
  const [opened, { open, close }] = useDisclosure();
  const removal = useApiMutation({
    mutationFn: remove,
    invalidate: [invalidate],
    onSuccess: close,
  });
  return (
    <>
      <Button variant="subtle" color="red" size="compact-sm" onClick={open}>
        {label}
      </Button>
      <ConfirmDialog
        danger
        opened={opened}
        title={question}
        confirmLabel={label}
        loading={removal.isPending}
        onConfirm={removal.mutate}
        onClose={close}
      >
        {consequence}
      </ConfirmDialog>
    </>
  );
}
