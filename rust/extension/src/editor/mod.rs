//! What the editor and exports need from the extension, with the addon on or off.
