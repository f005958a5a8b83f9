export { claim } from "../shell/windows.js";
