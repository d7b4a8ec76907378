/** Why work in a missing folder is refused. The window knows it too, to take it down once it is untrue. */
export const folderGone = (folder: string): string =>
  `The folder ${folder} is gone. If it was moved, locate it from one of its threads in Belay's window.`
