"""From a recording and its entries to a result, by every assessment method. Nothing here touches the disk."""
