"""How complete the table is: a proof, or an estimate and the gaps."""
