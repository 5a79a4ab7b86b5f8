"""GraphQL, as the envelope of a reply that paths find: one result, or a subscription's many."""

from bickerbench._models.remote.shapes import dig
from bickerbench._targets.protocols.by_paths import ByPaths
from bickerbench._targets.streams import Piece


class GraphQl(ByPaths):
    name = "graphql"

    @staticmethod
    def fits(piece: Piece) -> bool:
        return isinstance(dig(piece.data, "data") or dig(piece.data, "payload", "data"), dict)

    def finish(self) -> None:
        super().finish()
        pieces = self.response.pieces
        is_subscription = any(one.name == "next" for one in pieces)
        if is_subscription and not self.http.done and not any(one.name == "complete" for one in pieces):
            self.fail("the subscription never completed")
        if pieces and dig(pieces[-1].data, "hasNext") is True:
            self.fail("deferred parts are missing")
