"""The scripted player, in every style, for Ultimate and for any deck with a role from outside the Japanese boxes.

It traces each card through the night, by what the roles declare. It lies and gives opinions as the wary player does.
"""
