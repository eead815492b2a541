import { Button, Group, Modal, TextInput } from "@mantine/core";
import { useForm } from "@mantine/form";
import { useDisclosure } from "@mantine/hooks";
import { Plus } from "lucide-react";
import { errorMessages } from "@/api/messages";
import { useMessages } from "@/i18n";
import { common } from "@/i18n/common";
import { messages } from "./messages";
import { useChangeVariables, type Variables } from "./queries";

export function NewSet({ variables }: { variables: Variables }) {
  const t = useMessages(messages);
  const words = useMessages(common);
  const { required } = useMessages(errorMessages).codes;
  const [opened, { open, close }] = useDisclosure();
  const change = useChangeVariables(variables);
  const form = useForm({ initialValues: { name: "" } });

  const submit = form.onSubmit((values) => {
    const name = values.name.trim();
    if (!name) return form.setFieldError("name", required);
    if (new Blob([name]).size > 80) return form.setFieldError("name", t.setTooLong);
    if (Object.hasOwn(variables.sets, name)) return form.setFieldError("name", t.setTaken);
    change.mutate({
      sets: { [name]: {} },
      onSaved() {
        close();
        form.reset();
      },
    });
  });

  return (
    <>
      <Button variant="default" leftSection={<Plus size={16} />} onClick={open}>
        {t.newSet}
      </Button>
      <Modal opened={opened} onClose={close} title={t.newSet}>
        <form onSubmit={submit}>
          <TextInput
            label={t.setName}
            placeholder={t.setExample}
            data-autofocus
            {...form.getInputProps("name")}
          />
          <Group justify="flex-end" mt="lg">
            <Button type="submit" loading={change.isPending}>
              {words.create}
            </Button>
          </Group>
        </form>
      </Modal>
    </>
  );
}
