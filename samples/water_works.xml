<!-- draw.io's own XML. Nothing here has a position, so drawd lays it out. -->
<mxGraphModel drawdLayout="relayout">
  <root>
    <mxCell id="0"/>
    <mxCell id="1" parent="0"/>
    <mxCell id="river" value="River intake" style="rounded=1;whiteSpace=wrap;html=1;fillColor=#dae8fc;strokeColor=#6c8ebf;" vertex="1" parent="1"/>
    <mxCell id="works" value="Treatment works" style="swimlane;html=1;startSize=30;fillColor=#f5f5f5;strokeColor=#666666;" vertex="1" parent="1"/>
    <mxCell id="settle" value="Settling tank" style="rounded=1;whiteSpace=wrap;html=1;" vertex="1" parent="works"/>
    <mxCell id="sand" value="Sand filter" style="rounded=1;whiteSpace=wrap;html=1;" vertex="1" parent="works"/>
    <mxCell id="test" value="Clear?" style="rhombus;whiteSpace=wrap;html=1;fillColor=#fff2cc;strokeColor=#d6b656;" vertex="1" parent="works"/>
    <mxCell id="tower" value="Water tower" style="shape=cylinder3;boundedLbl=1;size=8;whiteSpace=wrap;html=1;fillColor=#d5e8d4;strokeColor=#82b366;" vertex="1" parent="1"/>
    <mxCell id="sludge" value="Sludge beds" style="rounded=1;whiteSpace=wrap;html=1;dashed=1;" vertex="1" parent="1"/>
    <mxCell id="raw" edge="1" parent="1" source="river" target="settle"/>
    <mxCell id="settled" edge="1" parent="1" source="settle" target="sand"/>
    <mxCell id="filtered" edge="1" parent="1" source="sand" target="test"/>
    <mxCell id="passed" value="yes" edge="1" parent="1" source="test" target="tower"/>
    <mxCell id="again" value="no" edge="1" parent="1" source="test" target="sand"/>
    <mxCell id="waste" style="dashed=1;" edge="1" parent="1" source="settle" target="sludge"/>
  </root>
</mxGraphModel>
