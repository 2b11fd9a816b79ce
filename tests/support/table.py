"""Real piles of cards, moved one at a time: a model that shares no code with the engine."""


def rank(card):
    return "A23456789TJQK".index(card[0]) + 1


class Table:
    def __init__(self, deck):
        self.down = {pile: [] for pile in range(1, 14)}
        self.up = {pile: [] for pile in range(1, 14)}
        for index, card in enumerate(deck):
            self.down[index % 13 + 1].append(card)
        self.current = 13
        self.history = []

    def can_turn(self):
        return bool(self.down[self.current])

    def turn(self):
        card = self.down[self.current].pop()
        self.history.append((len(self.history) + 1, card, self.current, rank(card)))
        self.current = rank(card)
        self.up[self.current].append(card)

    def undo(self):
        _, _, self.current, home = self.history.pop()
        self.down[self.current].append(self.up[home].pop())

    def play_out(self):
        while self.can_turn():
            self.turn()
        return self

    def piles(self):
        return [(len(self.down[pile]), self.up[pile]) for pile in range(1, 14)]
