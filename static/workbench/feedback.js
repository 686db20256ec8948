// What the workbench's event handlers have in common.
import { toast } from "../app.js";

/** Wraps a handler so that its failure is shown rather than logged. */
export function reporting(handle) {
  return async (element, event) => {
    try {
      await handle(element, event);
    } catch (error) {
      toast(error.message, "bad");
    }
  };
}
