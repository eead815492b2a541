import { Modal, type ModalProps } from "@mantine/core";
import { useEffect, useState } from "react";

/** A modal that is open while it is mounted, so that each use starts blank and leaves nothing behind. */
export function Dialog(props: Omit<ModalProps, "opened">) {
  const [opener] = useState(document.activeElement);
  useEffect(
    () => () => {
      if (opener instanceof HTMLElement) opener.focus();
    },
    [opener],
  );
  return <Modal opened closeOnClickOutside={false} {...props} />;
}
