"""The cheapest way to pair things off."""

from heapq import heappop, heappush

NEVER = 1 << 30


def cheapest(rows: list[dict[int, int]], columns: int) -> tuple[int, dict[int, int]]:
    """The cheapest way to give each row a column of its own, by shortest augmenting paths.

    If there is none, the cost is NEVER, and the rows that are given have too few columns among them.
    """
    owners, prices = [-1] * columns, [0] * columns
    for new, row in enumerate(rows):
        waiting = [(cost - prices[column], column, -1) for column, cost in row.items()]
        waiting.sort()
        reached: dict[int, tuple[int, int]] = {}
        while waiting:
            distance, column, previous = heappop(waiting)
            if column in reached:
                continue
            reached[column] = distance, previous
            if (owner := owners[column]) < 0:
                break
            base = distance - rows[owner][column] + prices[column]
            for other, cost in rows[owner].items():
                if other not in reached:
                    heappush(waiting, (base + cost - prices[other], other, column))
        else:
            return NEVER, {new: -1} | {owners[column]: column for column in reached}
        for each, (near, _) in reached.items():
            prices[each] += near - distance
        while column >= 0:
            previous = reached[column][1]
            owners[column], column = owners[previous] if previous >= 0 else new, previous
    chosen = {owner: column for column, owner in enumerate(owners) if owner >= 0}
    return sum(rows[row][column] for row, column in chosen.items()), chosen
